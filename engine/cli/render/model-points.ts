// The points that a model is framed by. A box would not do: its corners leave a ball half the size of a cube.

import { mat4d } from 'wgpu-matrix';
import { piecesOf, type SkeletonPose } from '../../animation/skeleton-pose.js';
import type { ModelData } from '../../assets/model-data.js';
import { cornersOf } from '../../common/bounds.js';
import { influencesOf } from '../../resources/meshes/influences.js';
import type { PoseValues } from '../../resources/meshes/poses.js';
import type { PreparedMesh } from '../../resources/meshes/prepare-mesh.js';
import { strideOf } from '../../resources/meshes/vertex-layouts.js';

/** Past this many vertices in all poses, a model's bounding box serves. */
const MAX_VERTICES = 2 ** 24;

/** Takes points that lie `stride` numbers apart, and the matrix that places them. */
export type PointVisitor = (positions: Float32Array | Float64Array, stride: number, matrix: Float64Array) => void;
export type Points = (visit: PointVisitor) => void;

/** Returns 3 numbers a vertex. */
function posedPositions(mesh: PreparedMesh, { jointMatrices, morphWeights = [] }: PoseValues): Float32Array {
  const { vertices, morphs } = mesh;
  const stride = strideOf(mesh.features);
  const morphed = new Float32Array((vertices.length / stride) * 3);
  for (let at = 0; at < morphed.length; at++) {
    const [vertex, axis] = [Math.floor(at / 3), at % 3];
    morphed[at] = vertices[vertex * stride + axis];
    for (let target = 0; target < morphWeights.length; target++)
      morphed[at] +=
        morphWeights[target] * morphs.offsets[(vertex * morphs.reaches.length + target) * morphs.floatsEach + axis];
  }
  if (!jointMatrices) return morphed;
  const skinned = new Float32Array(morphed.length);
  influencesOf(mesh)((joint, vertex, weight) => {
    for (let axis = 0; axis < 3; axis++) {
      let sum = jointMatrices[joint * 16 + 12 + axis];
      for (let column = 0; column < 3; column++)
        sum += jointMatrices[joint * 16 + column * 4 + axis] * morphed[vertex * 3 + column];
      skinned[vertex * 3 + axis] += weight * sum;
    }
  });
  return skinned;
}

/** The model's vertices in each of the poses, in its own space. */
export function pointsOf(data: ModelData, poses: readonly SkeletonPose[]): Points {
  const pieces = [...piecesOf(data)];
  const count = pieces.reduce((sum, { primitive }) => sum + data.primitives[primitive].vertexCount, 0);
  if (count * poses.length > MAX_VERTICES) {
    const corners = Float64Array.from(poses.flatMap((pose) => cornersOf(pose.bounds())).flat());
    return (visit) => visit(corners, 3, mat4d.identity());
  }
  return (visit) => {
    for (const pose of poses) {
      for (const piece of pieces) {
        if (!pose.shows(piece)) continue;
        const [{ mesh }, values] = [data.primitives[piece.primitive], pose.poseOf(piece)];
        if (values) visit(posedPositions(mesh, values), 3, pose.matrixOf(piece));
        else visit(mesh.vertices, strideOf(mesh.features), pose.matrixOf(piece));
      }
    }
  };
}
