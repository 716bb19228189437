// Drafts: values that the user has entered, from the first keystroke until the server has them.
//
//   unsent -> pending -> accepted | rejected
//
// A field displays its draft in place of the server's value. A rejected draft stays, with its
// error, until it is corrected or discarded. An accepted draft stays only while its input has
// focus, so that "1." is not normalised to "1" during typing.
//
// Each write carries `expected`, the server's value on which the draft is based. The server
// rejects the write if another tab has changed that value.
//
// A binding connects a field to the server:
//   id, label           identify the draft, and name it in messages
//   command, arguments  the command that sets the value, and its constant arguments
//   valueKey            the argument that takes the value
//   readValue(view)     the server's value, or undefined if `view` does not have the field
import { enqueueRequest, waitForRequests } from "./api.js";
import { getState, setState, useStore } from "./store.jsx";

// Keeps the server from merging the typing of two tabs into one undo step.
const TAB_ID = crypto.randomUUID();

let lastRevision = 0;

const getDraft = (id) => getState().drafts[id];

function updateDraft(id, changes) {
  setState({ drafts: { ...getState().drafts, [id]: { ...getDraft(id), ...changes } } });
}

export function discardDrafts(shouldDiscard) {
  const entries = Object.entries(getState().drafts).filter(([, draft]) => !shouldDiscard(draft));
  setState({ drafts: Object.fromEntries(entries) });
}

const discardDraft = (id) => discardDrafts((draft) => draft.binding.id === id);

/** True if the server's value is no longer the one on which `draft` is based. */
function isOutdated({ binding, expected }, view) {
  const serverValue = binding.readValue(view);
  return serverValue !== undefined && JSON.stringify(serverValue) !== JSON.stringify(expected);
}

function getDisplayedDraft({ drafts, view }, id) {
  const draft = drafts[id];
  return draft?.status === "accepted" && isOutdated(draft, view) ? undefined : draft;
}

function editDraft(binding, value, inputElement) {
  const state = getState();
  const previous = getDisplayedDraft(state, binding.id);
  const expected = previous ? previous.expected : binding.readValue(state.view);
  const revision = ++lastRevision;
  updateDraft(binding.id, { binding, value, expected, inputElement, revision, status: "unsent" });
}

function handleResponse(sentDraft, response) {
  const { binding, revision } = sentDraft;
  const draft = getDraft(binding.id);
  if (!draft) return;
  const isLatest = draft.revision === revision;
  if (response.error) {
    updateDraft(binding.id, { error: response.error, ...(isLatest && { status: "rejected" }) });
  } else if (isLatest && draft.inputElement !== document.activeElement) {
    discardDraft(binding.id);
  } else {
    const expected = binding.readValue(response);
    updateDraft(binding.id, { error: "", expected, ...(isLatest && { status: "accepted" }) });
  }
}

function sendDraft(id) {
  const draft = getDraft(id);
  const { binding, value } = draft;
  updateDraft(id, { status: "pending" });
  enqueueRequest({
    path: `do/${binding.command}`,
    coalesceKey: id,
    getBody() {
      // Read at send time, since the response to the previous keystroke updates it.
      const { expected } = getDraft(id) ?? draft;
      return JSON.stringify({
        ...binding.arguments,
        [binding.valueKey]: value,
        expected,
        tab_id: TAB_ID,
      });
    },
    onResponse: (response) => handleResponse(draft, response),
  });
}

export const hasUnappliedDrafts = ({ drafts }) =>
  Object.values(drafts).some(({ status }) => status !== "accepted");

export const getRejectedDrafts = ({ drafts }) =>
  Object.values(drafts).filter(({ status }) => status === "rejected");

/** Queues every unsent draft, and a retry of every rejected one. */
export function sendDrafts() {
  for (const [id, { status }] of Object.entries(getState().drafts)) {
    if (status === "unsent" || status === "rejected") sendDraft(id);
  }
}

/** Sends the drafts, and waits for the responses. */
export async function flushDrafts() {
  sendDrafts();
  await waitForRequests();
}

/** Bases the drafts that the server has not received on their fields' values in `view`. */
export function rebaseDrafts(view) {
  for (const [id, { status, binding }] of Object.entries(getState().drafts)) {
    const expected = binding.readValue(view);
    const isQueued = status === "unsent" || status === "pending";
    if (isQueued && expected !== undefined) updateDraft(id, { expected });
  }
}

/** The value to display for `binding`, the error of its draft, and the functions that edit it. */
export function useDraft(binding, serverValue) {
  const state = useStore();
  const { id } = binding;
  const draft = getDisplayedDraft(state, id);
  return {
    value: draft ? draft.value : serverValue,
    error: draft?.error,
    hasConflict: Boolean(draft?.error) && isOutdated(draft, state.view),
    /** Changes the draft without sending it. */
    edit: (value, inputElement) => editDraft(binding, value, inputElement),
    /** Changes the draft and sends it. */
    submit(value, inputElement) {
      editDraft(binding, value, inputElement);
      sendDraft(id);
    },
    /** Ends typing: sends an unsent draft, or reverts to the server's form of an accepted one. */
    commit() {
      const status = getDraft(id)?.status;
      if (status === "unsent") sendDraft(id);
      if (status === "accepted") discardDraft(id);
    },
    discard: () => discardDraft(id),
    /** Resolves a conflict in favour of the draft. */
    overwrite() {
      updateDraft(id, { expected: binding.readValue(state.view) });
      sendDraft(id);
    },
  };
}
