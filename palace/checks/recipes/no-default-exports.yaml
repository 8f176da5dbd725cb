about: forbids default exports, except where a tool needs one
fix: Export it by name.
except: ["*.config.*", "*.stories.*", "*.d.ts", "*.vue", "*.svelte", "pages/", "*{setup,teardown}.*", "preview.*", .storybook/, "**/app/**/{sitemap,robots,manifest,default,global-error,*-image}.*", "{page,layout,loading,error,not-found,template}.*"]
script: {kind: export_statement, regex: '^export\s+default\b'}
bad: [{path: a.ts, text: "export default function f() {}"}]
good: [{path: a.ts, text: "export function f() {}"}, {path: vite.config.ts, text: "export default {}"}]
