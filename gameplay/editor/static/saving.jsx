// Saving. Every action that writes the file first sends the values that are still being typed.
import { postJson, runCommand } from "./api.js";
import { Button } from "./controls.jsx";
import { closeDialog, openDialog, PromptForm } from "./dialog.jsx";
import { discardDrafts, flushDrafts, getRejectedDrafts, hasUnappliedDrafts } from "./drafts.js";
import { getState } from "./store.jsx";

export const isSaved = (state) => state.view.isSaved && !hasUnappliedDrafts(state);

function RejectedDrafts({ drafts, onContinue }) {
  function discardAndContinue() {
    discardDrafts(({ status }) => status === "rejected");
    closeDialog();
    onContinue();
  }
  return (
    <div class="dialog-message">
      {drafts.map(({ binding, error }) => (
        <p key={binding.id}>
          <b>{binding.label}:</b> {error}
        </p>
      ))}
      <div class="buttons">
        <Button onClick={discardAndContinue}>Discard and continue</Button>
        <Button class="primary" onClick={closeDialog}>
          Back to editing
        </Button>
      </div>
    </div>
  );
}

/** Calls `action` once the server has every entered value, or the user discards the rejected ones. */
export async function runAfterFlush(action) {
  await flushDrafts();
  const drafts = getRejectedDrafts(getState());
  if (drafts.length === 0) return action();
  const title = drafts.length === 1 ? "A value cannot be saved" : "Some values cannot be saved";
  openDialog(title, <RejectedDrafts drafts={drafts} onContinue={action} />);
}

function openSaveAsDialog() {
  const { directory, stem } = getState().view.file;
  const description = `It is saved in ${directory}`;
  openDialog(
    "Save the ad",
    <PromptForm
      fields={[{ keyPath: ["name"], kind: "text", label: "Name", description }]}
      initialValues={{ name: stem }}
      submitLabel="Save"
      onSubmit={(values) => postJson("do/save", values)}
    />,
  );
}

export const saveDocumentAs = () => runAfterFlush(openSaveAsDialog);

export const saveDocument = () =>
  runAfterFlush(() => (getState().view.hasFile ? runCommand("save") : openSaveAsDialog()));
