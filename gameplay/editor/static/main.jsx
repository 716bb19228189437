// Entry point of the editor's bundle: the root component and the page-wide event handlers.
import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pollView, runCommand } from "./api.js";
import { Board } from "./board.jsx";
import { joinClasses } from "./controls.jsx";
import { CreativeGrid } from "./creative_grid.jsx";
import { DialogHost } from "./dialog.jsx";
import { hasUnappliedDrafts } from "./drafts.js";
import { useExportDownload } from "./exports.jsx";
import { useFileDrag } from "./file_drop.js";
import { Alerts, Header } from "./header.jsx";
import { isTextInput, useWindowEvent } from "./hooks.js";
import { LayerInspector } from "./layer_list.jsx";
import { LevelTable } from "./level_table.jsx";
import { LevelList, Welcome } from "./levels.jsx";
import { OptionBar } from "./overrides.jsx";
import { Panel, Tabs } from "./panel.jsx";
import { Preview } from "./preview.jsx";
import { isSaved, saveDocument } from "./saving.jsx";
import {
  CREATIVES_TAB,
  getState,
  LEVEL_TAB,
  SCENE_TAB,
  StoreProvider,
  useStore,
} from "./store.jsx";
import { Toast } from "./toast.jsx";
import { BoardFooter, Toolbar, useToolShortcuts } from "./toolbar.jsx";
import { Verdict } from "./verdict.jsx";

function handleShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  const historyActions = {
    z: () => runCommand(event.shiftKey ? "redo" : "undo"),
    y: () => runCommand("redo"),
  };
  // A text input keeps its native undo history.
  const actions = { s: saveDocument, ...(!isTextInput(event.target) && historyActions) };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  if (!getState().dialog) action();
}

function Workspace({ level }) {
  useToolShortcuts();
  return (
    <>
      <Toolbar level={level} />
      <Board level={level} />
      <BoardFooter level={level} />
      <Verdict level={level} />
    </>
  );
}

function Editor() {
  const state = useStore();
  const { view } = state;
  const mainRef = useRef();
  const title = `${isSaved(state) ? "" : "• "}${view.file.name} · Playable Puzzles`;

  useLayoutEffect(() => {
    document.title = title;
  }, [title]);
  useWindowEvent("keydown", handleShortcut);
  useWindowEvent("beforeunload", (event) => {
    if (hasUnappliedDrafts(getState())) event.preventDefault();
  });
  useFileDrag();
  useExportDownload();

  const classes = joinClasses({
    "has-no-level": !view.level,
    "is-new": !view.hasAd && !view.canUndo && view.isSaved,
    "is-form-tab": state.activeTab !== LEVEL_TAB,
    "is-scene-tab": state.activeTab === SCENE_TAB,
    "is-creatives-tab": state.activeTab === CREATIVES_TAB,
    "is-table-open": state.isLevelTableOpen,
    "is-dragging-file": state.isDraggingFile,
  });
  return (
    <div id="app" class={classes} aria-busy={state.pendingRequestCount > 0}>
      <Header />
      <div id="banners">
        <Alerts />
        <OptionBar />
      </div>
      {view.level && <LevelList />}
      <main id="main" ref={mainRef}>
        {view.level ? <Workspace level={view.level} /> : <Welcome />}
      </main>
      <Tabs />
      <Panel key={state.activeTab} />
      {state.activeTab === SCENE_TAB && <LayerInspector />}
      {state.activeTab === CREATIVES_TAB && <CreativeGrid />}
      <Preview />
      <LevelTable key={view.documentId} />
      <DialogHost />
      <Toast anchorRef={mainRef} />
    </div>
  );
}

function App() {
  return useStore().view && <Editor />;
}

// Read-only access for the browser tests and the benchmarks.
window.editor = Object.freeze({ getState });
render(
  <StoreProvider>
    <App />
  </StoreProvider>,
  document.body,
);
pollView();
