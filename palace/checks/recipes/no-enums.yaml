about: forbids TypeScript enums
fix: Use a union of literals, or an `as const` object.
typescript: {kind: enum_declaration, regex: enum}
bad: [{path: a.ts, text: "enum Colour { Red }"}]
good: [{path: a.ts, text: "const colour = z.enum(['red'])"}]
