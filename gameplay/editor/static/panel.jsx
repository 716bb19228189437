// The tabs beside the board, and the variant's form in all but Level and Scene.
import { postJson, runCommand, uploadFile } from "./api.js";
import { AxisList } from "./axes.jsx";
import { formatCount, Radio, RadioGroup, Select } from "./controls.jsx";
import { openDialog, PromptForm } from "./dialog.jsx";
import { useDraft } from "./drafts.js";
import { FieldControl, FieldRow, FileRow, getFieldId } from "./fields.jsx";
import { LayerList } from "./layer_list.jsx";
import { hasScreenError } from "./layers.js";
import { LevelTab } from "./level_tab.jsx";
import { listOptions, OverrideNote } from "./overrides.jsx";
import { CREATIVES_TAB, LEVEL_TAB, SCENE_TAB, setState, useStore } from "./store.jsx";
import { TextTableButton } from "./text_table.jsx";

// Consecutive edits to a field of these kinds are one undo step.
const CONTINUOUS_KINDS = ["text", "number", "color", "range", "captions"];

const getTabFields = (tab) => tab.sections.flatMap(({ fields }) => fields);

const hasFieldError = (fields, drafts) =>
  fields.some((field) => field.error || drafts[getFieldId(field)]?.error);

function createFieldBinding(field) {
  const id = getFieldId(field);
  return {
    id,
    label: field.label,
    command: "set_key",
    arguments: { key_path: field.keyPath, is_typed: CONTINUOUS_KINDS.includes(field.kind) },
    valueKey: "value",
    readValue: ({ tabs }) =>
      tabs.flatMap(getTabFields).find((candidate) => getFieldId(candidate) === id)?.value,
  };
}

function openLanguageDialog() {
  const field = {
    keyPath: ["tag"],
    kind: "text",
    label: "Language",
    description: "A name or a tag, such as Italian or pt-BR.",
  };
  openDialog(
    "Another language",
    <PromptForm
      fields={[field]}
      initialValues={{ tag: "" }}
      submitLabel="Add"
      onSubmit={(values) => postJson("do/set_language", values)}
    />,
  );
}

function LanguageRow({ field }) {
  const { languages, language } = useStore().view;
  const choices = languages.map(({ value, label, count }) => ({
    value,
    label: count ? `${label} · ${formatCount(count, "text")}` : label,
  }));
  return (
    <FieldRow field={field}>
      <Select
        id={getFieldId(field)}
        label="Language"
        choices={[...choices, { value: "", label: "Another language…" }]}
        value={language}
        onSelect={(tag) => (tag ? runCommand("set_language", { tag }) : openLanguageDialog())}
      />
      <TextTableButton />
    </FieldRow>
  );
}

/** The error of the phone's current build, without its key prefix, if it is about `field`. */
function getBuildError({ view, previewStatus }, { keyPath }) {
  const { error, errorKeyPath, adKey } = previewStatus ?? {};
  if (adKey !== view.adKey || String(errorKeyPath) !== String(keyPath)) return "";
  const reason = error.replace(`${keyPath.join(".")}: `, "");
  return reason.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}

function VariantRow({ field: formField }) {
  const state = useStore();
  const field = { ...formField, error: formField.error || getBuildError(state, formField) };
  const draft = useDraft(createFieldBinding(field), field.value);
  const showInPreview = () => setState({ previewScene: field.isOnEndCard ? "end" : "level" });

  function handleChange(value, inputElement) {
    showInPreview();
    // JSON is invalid for most of the time that it is being typed, so it is sent on commit.
    if (field.kind === "json") draft.edit(value, inputElement);
    else draft.submit(value, inputElement);
  }

  function uploadFiles(files) {
    showInPreview();
    for (const file of files) uploadFile(file, field.keyPath);
  }

  if (field.accept) {
    return <FileRow field={field} draft={draft} onChange={handleChange} onFiles={uploadFiles} />;
  }
  return (
    <FieldRow field={field} draft={draft}>
      <FieldControl
        field={{ ...field, error: draft.error || field.error }}
        value={draft.value}
        onChange={handleChange}
        onCommit={draft.commit}
      />
    </FieldRow>
  );
}

function FormSection({ section: { title, fields, isCollapsed } }) {
  const { drafts } = useStore();
  const rows = fields.map((field) => {
    const Row = field.kind === "texts" ? LanguageRow : VariantRow;
    return <Row key={getFieldId(field)} field={field} />;
  });
  return isCollapsed ? (
    <details>
      <summary class={hasFieldError(fields, drafts) ? "has-error" : ""}>{title}</summary>
      {rows}
    </details>
  ) : (
    <section>
      {title && <h3>{title}</h3>}
      {rows}
    </section>
  );
}

function Tab({ title, hasError }) {
  const { activeTab } = useStore();
  const selectTab = () => setState({ activeTab: title });
  return (
    <Radio
      group="tab"
      label={title}
      class={hasError ? "has-error" : ""}
      checked={title === activeTab}
      onSelect={selectTab}
      onDragEnter={selectTab}
    >
      {title}
    </Radio>
  );
}

export function Tabs() {
  const state = useStore();
  const { view, drafts } = state;
  const hasSceneError = Object.keys(view.layers).some((screen) => hasScreenError(state, screen));
  const hasLevelError = Object.values(drafts).some(
    ({ binding, error }) => binding.isLevelScoped && error,
  );
  return (
    <RadioGroup id="tabs" label="Settings">
      <Tab title={LEVEL_TAB} hasError={hasLevelError} />
      <Tab title={SCENE_TAB} hasError={hasSceneError} />
      {view.tabs.map((tab) => (
        <Tab
          key={tab.title}
          title={tab.title}
          hasError={hasFieldError(getTabFields(tab), drafts)}
        />
      ))}
      <Tab title={CREATIVES_TAB} hasError={listOptions(view).some(({ hasError }) => hasError)} />
    </RadioGroup>
  );
}

export function Panel() {
  const { view, activeTab } = useStore();
  const tab = view.tabs.find(({ title }) => title === activeTab);
  return (
    <div id="panel">
      {tab ? (
        tab.sections.map((section) => <FormSection key={section.title} section={section} />)
      ) : activeTab === SCENE_TAB ? (
        <LayerList />
      ) : activeTab === CREATIVES_TAB ? (
        <AxisList />
      ) : (
        <>
          <OverrideNote keyPath={["levels"]} />
          <LevelTab />
        </>
      )}
    </div>
  );
}
