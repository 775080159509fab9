export * from './duration.ts';
export * from './json.ts';
export * from './names.ts';
export * from './parseFields.ts';
export * from './tableOf.ts';
export * from './template.ts';
export * from './webAddress.ts';
