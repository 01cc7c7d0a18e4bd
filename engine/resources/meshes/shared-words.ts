const [SLAB_WORDS, MOST_WORDS_IN_SLAB] = [2 ** 17, 2 ** 14];

/** Gives that many zeros in shared memory. */
export type TakeWords = (count: number) => Uint32Array;

export const takeOwnWords: TakeWords = (count) => new Uint32Array(new SharedArrayBuffer(count * 4));

/** For arrays that live and die together. Small ones share buffers, since Node takes n² steps to post n of those. */
export function createSlabs(): TakeWords {
  let rest = takeOwnWords(0);
  return (count) => {
    if (count > MOST_WORDS_IN_SLAB) return takeOwnWords(count);
    if (count > rest.length) rest = takeOwnWords(SLAB_WORDS);
    const words = rest.subarray(0, count);
    rest = rest.subarray(count);
    return words;
  };
}
