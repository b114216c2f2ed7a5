const FILES = [
  "core/snapshot",
  "core/pointer",
  "core/refs",
  "core/forms",
  "core/navigation",
  "core/outcomes",
  "core/noticing",
  "core/like-a-person",
  "core/pictures",
  "core/files",
  "core/odd-pages",
  "debug/routes",
];

/** Adds the page-level tests to this process, so that they run in whichever browser it has set up. */
export const runCoreSuite = (...more: string[]) =>
  Promise.all([...FILES, ...more].map((name) => import(`../${name}.test.ts`)));
