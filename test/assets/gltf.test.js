// The suites share this file's engine, since starting one costs more than any of them does.
// The refusals come first, while the process's peak memory still tells whether one allocates.
import './suites/broken-files.js';
import './suites/ordinary-files.js';
import './suites/models.js';
import './suites/extensions.js';
import './suites/image-files.js';
import './suites/ktx2.js';
import './suites/animation-pointer.js';
import './suites/memory.js';
import './suites/sample-models.js';
