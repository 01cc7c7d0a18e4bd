// What a view keeps of its automatic exposure. Each is a factor from nits to the picture's values.
buffer State {
  // What the latest frame was drawn with.
  float drawn;
  // What it was shown with, once it had been metered.
  float adapted;
} state;

// A copy of the `View` block, followed by one without the jitter.
buffer Blocks { float blocks[]; };
