type Character<Text> = Text extends `${infer First}${infer Rest}` ? First | Character<Rest> : never;

const characters = <Text extends string, Prefix extends string>(text: Text, prefix: Prefix) =>
  Array.from(text, (each) => `${prefix}${each}` as `${Prefix}${Character<Text>}`);

/** Runs of consecutive GLFW key codes, keyed by the first code of each run. */
const runs = {
  0: ['MouseLeft', 'MouseRight', 'MouseMiddle', 'MouseBack', 'MouseForward'],
  32: ['Space'],
  39: ['Quote'],
  44: ['Comma', 'Minus', 'Period', 'Slash', ...characters('0123456789', 'Digit')],
  59: ['Semicolon'],
  61: ['Equal'],
  65: [...characters('ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'Key'), 'BracketLeft', 'Backslash', 'BracketRight'],
  96: ['Backquote'],
  256: ['Escape', 'Enter', 'Tab', 'Backspace', 'Insert', 'Delete'],
  262: ['ArrowRight', 'ArrowLeft', 'ArrowDown', 'ArrowUp', 'PageUp', 'PageDown', 'Home', 'End'],
  280: ['CapsLock', 'ScrollLock', 'NumLock', 'PrintScreen', 'Pause'],
  290: [...characters('123456789', 'F'), 'F10', 'F11', 'F12'],
  320: characters('0123456789', 'Numpad'),
  330: ['NumpadDecimal', 'NumpadDivide', 'NumpadMultiply', 'NumpadSubtract', 'NumpadAdd', 'NumpadEnter'],
  340: ['ShiftLeft', 'ControlLeft', 'AltLeft', 'MetaLeft', 'ShiftRight', 'ControlRight', 'AltRight', 'MetaRight'],
  348: ['ContextMenu'],
} as const;

/** A key by its position, as in the web's `KeyboardEvent.code`, or a mouse button. */
export type ButtonName = (typeof runs)[keyof typeof runs][number];

/** Keyed by GLFW's number. Keys are named by physical position, as in the web's `KeyboardEvent.code`. */
export const buttonNames: ReadonlyMap<number, ButtonName> = new Map(
  Object.entries(runs).flatMap(([first, names]) => names.map((name, index) => [Number(first) + index, name] as const)),
);
