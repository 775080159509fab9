import { afterAll } from '@jest/globals';
import { cleanUp } from './processes.ts';

afterAll(cleanUp);
