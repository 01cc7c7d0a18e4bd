import { expect, test } from 'vitest';
import { layoutAsGlsl } from '../../dist/engine/resources/materials/material-layout.js';

test('the shaders have the layout that the schema generates', () =>
  expect(layoutAsGlsl()).toMatchFileSnapshot('../../engine/renderer/passes/glsl/material-layout.glsl'));
