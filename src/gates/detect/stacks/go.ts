import { missingProgram, type Stack } from "../stack.js";

/** Go would otherwise fetch the toolchain that go.mod names. */
const LOCAL = "GOTOOLCHAIN=local";
const INSTALL_GO = "see https://go.dev/doc/install.";

/** What `./...` leaves out, and the packages of npm. */
const SKIPPED = "-name vendor -o -name testdata -o -name node_modules -o -name '[._]?*'";
/** gofmt exits 0 when it lists files that differ, so both its exit code and its list count. */
const CHECK_FORMAT =
  `listed=$(find . \\( ${SKIPPED} \\) -prune -o -type f -name '*.go' -exec gofmt -l {} +)` +
  ' && echo "$listed" && test -z "$listed"';

/** Go's own words for a server that gave no answer. A 404, a 410 or a wrong checksum is an answer. */
const NOT_FETCHED =
  /^(?:go|\S+\.go:\d+:\d+): (?:\S+@v\S+: )?(?:module lookup disabled by GOPROXY|Get "https?:|reading https?:\S+: (?!404|410)\d{3} |(?:invalid version: )?git (?:ls-remote|fetch) |unrecognized import path "\S+": https fetch: Get )/m;
const TOO_OLD = /^go: \S+ requires go >= \S+ \(running go /m;

export const go: Stack = {
  manifests: ["go.mod"],
  standsAlone: true,
  detect(project) {
    const { paths } = project;
    const modules = paths.filter((path) => path.endsWith("/go.mod")).map((path) => path.slice(0, -"go.mod".length));
    const sources = paths.filter((path) => path.endsWith(".go") && !modules.some((inner) => path.startsWith(inner)));
    if (sources.length === 0) return {};
    const missing = missingProgram(project, "go", INSTALL_GO);
    const linter = paths.find((path) => /^\.golangci\.(?:ya?ml|toml|json)$/.test(path));
    const noLinter = missingProgram(project, "golangci-lint", "see https://golangci-lint.run.");
    return {
      build: { run: `${LOCAL} go build -o /dev/null ./...`, missing },
      // With no test files, `go test` passes.
      ...(sources.some((path) => path.endsWith("_test.go")) && { unit: { run: `${LOCAL} go test ./...`, missing } }),
      lint: linter
        ? { run: `${LOCAL} golangci-lint run`, from: linter, missing: missing ?? noLinter }
        : { run: `${LOCAL} go vet ./...`, missing },
      format: { run: CHECK_FORMAT, missing: missingProgram(project, "gofmt", INSTALL_GO) },
    };
  },
  lackShownBy(output) {
    if (NOT_FETCHED.test(output)) return "Go could not fetch the project's modules. Make `go mod download` work here.";
    return TOO_OLD.test(output) ? `The installed Go is older than go.mod asks for. Update it: ${INSTALL_GO}` : null;
  },
};
