export default function setMaterial({ begin, end, columns, params }) {
  columns.material.fill(params, begin, end);
}
