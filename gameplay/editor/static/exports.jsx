// The dialogs that export the pack and the video, and the download of the result.
import { useLayoutEffect } from "preact/hooks";
import { postJson } from "./api.js";
import { Button, formatCount } from "./controls.jsx";
import { closeDialog, Form, openDialog } from "./dialog.jsx";
import { describeBuildBlocker, findUnfinishedLevel } from "./preview.jsx";
import { runAfterFlush } from "./saving.jsx";
import { getState, setState, useStore } from "./store.jsx";

const stopExport = () => postJson("stop");

function startExport(path, options) {
  const onResponse = ({ error }) => setState({ isDownloadPending: !error });
  return postJson(path, options, { onResponse });
}

/** Downloads the file of the export that this tab started, as soon as it is ready. */
export function useExportDownload() {
  const { view, isDownloadPending } = useStore();
  const fileName = isDownloadPending && view.export?.state === "done" ? view.export.file : null;
  useLayoutEffect(() => {
    if (!fileName) return;
    setState({ isDownloadPending: false });
    Object.assign(document.createElement("a"), { href: "download", download: fileName }).click();
  }, [fileName]);
}

function ExportProgress({ job: { state: status, progressText, progress, file, messages } }) {
  const headings = {
    running: `${progressText}…`,
    done: `${file} is ready.`,
    failed: "The export failed.",
  };
  return (
    <div class="dialog-message">
      <h3 class={status} aria-live="polite">
        {headings[status]}
      </h3>
      {status === "running" && <progress aria-label="Progress" value={progress || undefined} />}
      {messages.map((message, index) => (
        <p key={index}>{message}</p>
      ))}
      <div class="buttons">
        {status === "done" ? (
          <>
            <a class="button" href="download" download={file}>
              Download again
            </a>
            <Button class="primary" onClick={() => stopExport().then(closeDialog)}>
              Done
            </Button>
          </>
        ) : (
          <Button onClick={stopExport}>{status === "running" ? "Stop" : "Back"}</Button>
        )}
      </div>
    </div>
  );
}

/** One export runs at a time, and both dialogs show its progress in place of their form. */
function ExportDialog({ children }) {
  const state = useStore();
  if (state.view.export) return <ExportProgress job={state.view.export} />;
  const blocker = describeBuildBlocker(state, state.view.levelsInAd);
  if (!blocker) return children;
  return (
    <div class="dialog-message">
      <p>{blocker}</p>
      <div class="buttons">
        <Button class="primary" onClick={closeDialog}>
          Back to editing
        </Button>
      </div>
    </div>
  );
}

function PackForm({ creatives }) {
  const { view, constants, packOptions } = useStore();
  // Without a store link, a network that is not an ad network gets every level.
  const unfinishedIndex = view.hasLink ? -1 : findUnfinishedLevel(view);
  const choices = constants.networks.map(({ id, label, needsLink, isAdNetwork }) => ({
    value: id,
    label,
    isDisabled: (needsLink && !view.hasLink) || (!isAdNetwork && unfinishedIndex >= 0),
  }));
  const networks = packOptions.networks.filter((id) =>
    choices.some(({ value, isDisabled }) => value === id && !isDisabled),
  );
  const linkHint = view.hasLink ? "" : " The grey ones need a store link: give it under Ad.";
  const levelHint =
    unfinishedIndex < 0
      ? ""
      : ` Without one, the full game also needs level ${unfinishedIndex + 1} finished.`;
  const fields = [
    {
      keyPath: ["networks"],
      kind: "choice",
      container: "list",
      label: "Networks",
      description: `One zip, with an ad for each network and a page to review them.${linkHint}${levelHint}`,
      choices,
    },
    {
      keyPath: ["check"],
      kind: "switch",
      label: "Play each ad in a test browser",
      description: "Slower, but it also checks how the ad runs.",
    },
  ];
  return (
    <Form
      fields={fields}
      values={packOptions}
      onChange={(values) => setState({ packOptions: values })}
      submitLabel="Save and download"
      canSubmit={networks.length > 0}
      onSubmit={(values) => startExport("pack", { ...values, networks, creatives })}
    />
  );
}

function VideoForm({ creatives }) {
  const { constants, videoOptions, previewStatus } = useStore();
  const previewOptions = { language: previewStatus?.selection.language, creatives };
  return (
    <Form
      fields={constants.videoFields}
      values={videoOptions}
      onChange={(values) => setState({ videoOptions: values })}
      submitLabel="Save and record"
      onSubmit={(values) => startExport("video", { ...values, ...previewOptions })}
    />
  );
}

function openExportDialog(title, form) {
  runAfterFlush(async () => {
    const previousJob = getState().view.export;
    if (previousJob && previousJob.state !== "running") await stopExport();
    openDialog(title, <ExportDialog>{form}</ExportDialog>);
  });
}

export const openPackDialog = () => openExportDialog("Download ads", <PackForm />);
export const openVideoDialog = () =>
  openCreativesVideoDialog([getState().view.matrix.creativeIndex]);

/** `indices` are into the view's creatives. */
export function openCreativesPackDialog(indices) {
  const title = `Download ${formatCount(indices.length, "creative")}`;
  openExportDialog(title, <PackForm creatives={indices} />);
}

export function openCreativesVideoDialog(indices) {
  const title = indices.length === 1 ? "Record a video" : `Record ${indices.length} videos`;
  openExportDialog(title, <VideoForm creatives={indices} />);
}
