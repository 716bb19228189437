// The header bar, and the alerts under it.
import { runCommand } from "./api.js";
import { Button, IconButton } from "./controls.jsx";
import { openPackDialog, openVideoDialog } from "./exports.jsx";
import { FOLDER_ICON, openFileDialog } from "./open_dialog.jsx";
import { isSaved, saveDocument, saveDocumentAs } from "./saving.jsx";
import { useStore } from "./store.jsx";

export function Header() {
  const state = useStore();
  const { view } = state;
  const isDirty = !isSaved(state);
  const cleanLabel = view.hasFile ? "Saved" : "New";
  return (
    <header id="header">
      <span class="logo">
        <i />
        <i />
        <i />
      </span>
      <h1>Playable Puzzles</h1>
      <Button icon={FOLDER_ICON} class="collapsible" onClick={openFileDialog}>
        Open
      </Button>
      <button
        type="button"
        class="file-name"
        title="Save under another name"
        onClick={saveDocumentAs}
      >
        <span>{view.file.name}</span>
        <small class={isDirty ? "unsaved" : ""}>{isDirty ? "Not saved" : cleanLabel}</small>
      </button>
      <IconButton
        icon="undo"
        label="Undo"
        disabled={!view.canUndo}
        onClick={() => runCommand("undo")}
      />
      <IconButton
        icon="redo"
        label="Redo"
        disabled={!view.canRedo}
        onClick={() => runCommand("redo")}
      />
      <span class="spacer" />
      <Button icon="video" class="collapsible" disabled={!view.hasAd} onClick={openVideoDialog}>
        Video
      </Button>
      <Button icon="download" class="collapsible" disabled={!view.hasAd} onClick={openPackDialog}>
        Download ads
      </Button>
      <Button class="primary" disabled={!view.hasAd && !isDirty} onClick={saveDocument}>
        Save
      </Button>
    </header>
  );
}

function Alert({ text, children }) {
  return (
    <p class="alert" role="alert">
      <span>{text}</span>
      {children}
    </p>
  );
}

export function Alerts() {
  const { view, isDisconnected } = useStore();
  const fileName = view.file.name;
  if (isDisconnected) {
    return (
      <div id="alerts">
        <Alert
          text={`The editor has stopped. Your work is kept. To go on, run: playable edit ${fileName}`}
        />
      </div>
    );
  }
  return (
    <div id="alerts">
      {view.hasConflict && (
        <Alert text={`${fileName} was changed by another program.`}>
          <Button onClick={() => runCommand("load_file")}>Load that version</Button>
          <Button onClick={saveDocument}>Save mine as a copy</Button>
        </Alert>
      )}
      {view.issues.map(({ text, keyPath }) => (
        <Alert key={text} text={text}>
          {keyPath && (
            <Button onClick={() => runCommand("remove_key", { key_path: keyPath })}>
              Remove it
            </Button>
          )}
        </Alert>
      ))}
    </div>
  );
}
