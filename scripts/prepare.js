// npm runs this before packing, after `npm install` in a checkout, and when installing from git.
import { setUpAfresh } from './setUp.js';

await setUpAfresh();
