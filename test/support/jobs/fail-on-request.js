// A system that asks to remove its first row, and then fails as `params.how` says.
import misbehave from './misbehave.js';

export default (batch) => {
  if (batch.params.how !== 'nothing') batch.remove(batch.begin);
  misbehave(batch);
};
