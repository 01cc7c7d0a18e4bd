const [SLAB_WORDS, MAX_WORDS_IN_SLAB] = [2 ** 17, 2 ** 14];

/** Allocates `count` zeroed words in shared memory. */
export type TakeWords = (count: number) => Uint32Array;

export const takeOwnWords: TakeWords = (count) => new Uint32Array(new SharedArrayBuffer(count * 4));

/** A slab allocator for arrays with one lifetime. Node takes O(n²) to post n shared buffers, so small arrays share. */
export function createSlabs(): TakeWords {
  let rest = takeOwnWords(0);
  // They grow. What a small model left of a large slab would count towards a collection on every thread.
  let slabWords = MAX_WORDS_IN_SLAB;
  return (count) => {
    if (count > MAX_WORDS_IN_SLAB) return takeOwnWords(count);
    if (count > rest.length) {
      rest = takeOwnWords(slabWords);
      slabWords = Math.min(slabWords * 4, SLAB_WORDS);
    }
    const words = rest.subarray(0, count);
    rest = rest.subarray(count);
    return words;
  };
}
