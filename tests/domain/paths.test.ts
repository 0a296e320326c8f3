import { expect, test } from "vitest";
import { globMatcher } from "../../src/domain/paths.js";

test.each([
  ["app/(admin)/**", "app/(admin)/page.tsx", true],
  ["app/(admin)/**", "app/admin/page.tsx", false],
  ["app/[user-id]/*.[jt]s", "app/[user-id]/route.ts", true],
  ["app/[[...slug]]/**", "app/[[...slug]]/page.tsx", true],
  ["pages/[...path].ts", "pages/[...path].ts", true],
  ["routes/($lang).*.tsx", "routes/($lang).cart.tsx", true],
  ["pages/[user-id].*", "pages/[user-id].vue", true],
  ["src/*(a|b).js", "src/ab.js", true],
  ["app/{(a),(b)}/**", "app/(b)/page.tsx", true],
  ["app/\\(admin\\)/**", "app/(admin)/page.tsx", true],
  ["app/[slug]/**", "app/s/route.ts", false],
  ["app/[...slug]/route.[jt]s", "app/[...slug]/route.ts", true],
  ["app/[user-id]/route.[jt]s", "app/[user-id]/route.ts", true],
  ["pages/[user-id].[jt]s", "pages/[user-id].ts", true],
  ["shards/[a-f]/**", "shards/c/a.js", true],
  ["src/[!_]*.js", "src/auth.js", true],
  ["src/[!_]*.js", "src/_auth.js", false],
  ["v[12]/**", "v2/a.js", true],
  ["{db/**,src/auth/**}", "src/auth/a/b.js", true],
  ["src/(a|b)/**", "src/b/a.js", true],
  ["src/!(gen)/**", "src/gen/a.js", false],
  ["src/!(gen)/**", "src/own/a.js", true],
])("the glob %s, on %s, gives %s", (glob, path, matches) => {
  expect(globMatcher([glob])(path)).toBe(matches);
});
