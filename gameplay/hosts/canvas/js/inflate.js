// Re-exports only `unzlibSync`, so that the rest of fflate is tree-shaken from the dynamic import.
export { unzlibSync } from "fflate";
