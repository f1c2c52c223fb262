const testDirectory =
  /(?:^|\/)(?:tests?|specs?|__tests__|__snapshots__|e2e|cypress|testdata|(?:unit|integration|android|ui)[_-]?tests?|[^/.]+\.tests?)(?:\/|$)/i;
const testFileName =
  /^(?:test[_-][^.]*|tests?|conftest)\.\w+$|[._-](?:tests?|spec)\.\w+$|\.(?:e2e|cy|test-d)\.\w+$|\.(?:bats|feature|snap)$/i;
const testClassName = /[a-z\d](?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|cs|fs|swift|php|m)$/;

export function hasTestName(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return testFileName.test(name) || testClassName.test(name);
}

/** Whether `path`, relative to the workspace, is a test file, a test directory or inside one. */
export const isTestPath = (path: string): boolean => testDirectory.test(path) || hasTestName(path);
