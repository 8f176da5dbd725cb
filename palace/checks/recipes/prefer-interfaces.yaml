about: requires an interface, not a type alias, for an object's shape
fix: Declare it with `interface`.
typescript: {kind: type_alias_declaration, has: {field: value, kind: object_type, not: {has: {kind: index_signature}}}}
bad: [{path: a.ts, text: "type User = { name: string }"}]
good: [{path: a.ts, text: "type Id = string | number\ntype Flags<T> = { [K in keyof T]: boolean }"}]
