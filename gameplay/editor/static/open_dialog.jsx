// The dialog that opens another ad or a level file.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { createLatestFetcher, postJson } from "./api.js";
import { Button, Icon } from "./controls.jsx";
import { closeDialog, openDialog } from "./dialog.jsx";
import { runAfterFlush } from "./saving.jsx";
import { useStore } from "./store.jsx";

export const FOLDER_ICON = "M3 6h6l2 3h10v10H3z";
const FILE_ICON = "M6 3h8l4 4v14H6zM14 3v4h4";

function FileList() {
  const { view } = useStore();
  const [directories, setDirectories] = useState([]); // from the editor's root directory
  const [search, setSearch] = useState("");
  const [listing, setListing] = useState(null);
  const [failure, setFailure] = useState({});
  const fetchListing = useMemo(() => createLatestFetcher("files", setListing), []);
  const directory = directories.join("/");
  useLayoutEffect(() => {
    fetchListing({ directory, search });
  }, [directory, search, fetchListing]);

  function enterDirectory(names) {
    setDirectories(names);
    setSearch("");
    setFailure({});
  }

  /** With no `name`, it starts a new ad. */
  async function openFile(name) {
    const { error } = await postJson("open", { directory, name });
    if (error) setFailure({ name, error });
    else closeDialog();
  }

  const renderError = (error) =>
    error && (
      <p class="error" role="alert">
        {error}
      </p>
    );
  const { rootName, files = [], directories: children = [], omittedCount } = listing ?? {};
  return (
    <div id="file-list">
      <nav aria-label="Folder">
        {[rootName, ...directories].map((name, index) => (
          <Button key={index} onClick={() => enterDirectory(directories.slice(0, index))}>
            {name}
          </Button>
        ))}
        <input
          type="text"
          aria-label="Search by name"
          placeholder="Search"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
      </nav>
      <ul>
        {files.map(({ name, kind, isOpen, isUnsaved, error }) => (
          <li key={name}>
            <button type="button" aria-label={name} onClick={() => openFile(name)} disabled={error}>
              <Icon name={FILE_ICON} />
              <span>{name}</span>
              {isUnsaved && <small class="unsaved">Not saved</small>}
              <small>{isOpen ? "Open now" : kind}</small>
            </button>
            {renderError(failure.name === name ? failure.error : error)}
          </li>
        ))}
        {children.map((name) => (
          <li key={name}>
            <button type="button" onClick={() => enterDirectory([...directories, name])}>
              <Icon name={FOLDER_ICON} />
              <span>{name}</span>
              <Icon name="next" />
            </button>
          </li>
        ))}
      </ul>
      {listing && !listing.error && files.length === 0 && (
        <small>There is no ad or level file here.</small>
      )}
      {omittedCount > 0 && <small>And {omittedCount} more files. Search to find them.</small>}
      {renderError(listing?.error || (!failure.name && failure.error))}
      <div class="buttons">
        <small class="spacer">
          {!view.isSaved && `Your changes to ${view.file.name} are kept until you open it again.`}
        </small>
        <Button icon="plus" onClick={() => openFile()}>
          New ad
        </Button>
      </div>
    </div>
  );
}

export const openFileDialog = () =>
  runAfterFlush(() => openDialog("Open an ad or a level file", <FileList />));
