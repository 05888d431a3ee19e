import { artefacts } from './course/artefacts';
import { backprojection } from './course/backprojection';
import { dose } from './course/dose';
import { iterative } from './course/iterative';
import { kSpace } from './course/k-space';
import { levelSets } from './course/level-sets';
import { pet } from './course/pet';
import { registration } from './course/registration';
import type { Lesson } from './lesson';

export const LESSONS: readonly Lesson[] = [
  backprojection,
  dose,
  artefacts,
  iterative,
  kSpace,
  pet,
  registration,
  levelSets,
];
