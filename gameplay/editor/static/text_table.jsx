// The table of texts, with a column for each language, and its exchange with spreadsheets.
import { useState } from "preact/hooks";
import { postFile, postJson, runCommand } from "./api.js";
import { Button, formatCount, Icon, IconButton, joinClasses, Segments } from "./controls.jsx";
import { openDialog } from "./dialog.jsx";
import { flushDrafts, useDraft } from "./drafts.js";
import { DraftError } from "./fields.jsx";
import { openFilePicker, useDropTarget } from "./file_drop.js";
import { formatOption, getEditedOption, OverrideNote, selectOption } from "./overrides.jsx";
import { getState, useStore } from "./store.jsx";

const SHEET_EXTENSIONS = ".csv .xlsx .tsv .txt";
const UPLOAD_ICON = "M12 15V4M7 8l5-5 5 5M4 20h16";

/** The key of each gap of `language`, repeated for each option that has it. */
const listGapKeys = ({ gaps, optionGaps }) => [...gaps, ...optionGaps.map(({ key }) => key)];

/** Links to the options that change a text in English only. */
function OptionGapNote({ options }) {
  if (options.length === 0) return null;
  return (
    <p class="override-note option-gaps">
      <span>Not translated in</span>
      {options.map((option) => (
        <Button key={formatOption(option)} onClick={() => selectOption(option)}>
          {formatOption(option)}
        </Button>
      ))}
    </p>
  );
}

function TextCell({ row: { key, label }, language }) {
  const { tag, texts, fallbackTexts, overriddenTexts, gaps, optionGaps, errors } = language;
  const keyPath = ["texts", tag, key];
  const binding = {
    id: `cell-${keyPath.join("-")}`,
    label: `${label} (${language.label})`,
    command: "set_text_cell",
    arguments: { tag, key },
    valueKey: "value",
    readValue: ({ textTable }) =>
      textTable.languages.find((candidate) => candidate.tag === tag)?.texts[key] ?? null,
  };
  const draft = useDraft(binding, texts[key]);
  const isGap = gaps.includes(key) && !draft.value;
  return (
    <td class={joinClasses({ gap: isGap })}>
      <textarea
        id={binding.id}
        rows={1}
        dir="auto"
        lang={tag}
        aria-label={binding.label}
        aria-invalid={Boolean(draft.error || errors[key])}
        placeholder={fallbackTexts[key]}
        value={String(draft.value ?? "")}
        onInput={({ currentTarget }) => draft.submit(currentTarget.value, currentTarget)}
        onBlur={draft.commit}
      />
      {isGap && <small class="gap-label">Not translated: players see the grey text</small>}
      <OptionGapNote options={optionGaps.filter((gap) => gap.key === key)} />
      {key in overriddenTexts && (
        <button type="button" class="restore" onClick={() => draft.submit(overriddenTexts[key])}>
          Use the sheet's “{overriddenTexts[key]}”
        </button>
      )}
      {draft.error && <DraftError draft={draft} serverValue={texts[key]} />}
      {!draft.error && errors[key] && (
        <p class="error" role="alert">
          {errors[key]}
        </p>
      )}
      <OverrideNote keyPath={keyPath} />
    </td>
  );
}

function LanguageHeading({ language }) {
  const { tag, label } = language;
  const gaps = listGapKeys(language);
  return (
    <th scope="col">
      <div>
        <b dir="auto">{label}</b>
        {tag !== "en" && (
          <>
            <small class={gaps.length ? "gap-count" : "complete"}>
              {gaps.length ? formatCount(gaps.length, "gap") : <Icon name="check" />}
            </small>
            <IconButton
              icon="close"
              label={`Remove ${label}`}
              onClick={() => runCommand("remove_language", { tag })}
            />
          </>
        )}
      </div>
    </th>
  );
}

function AddLanguageForm({ onAdded }) {
  const { languages, textTable } = useStore().view;
  const [text, setText] = useState("");
  const [error, setError] = useState("");
  const suggestions = languages.filter(
    ({ value }) => !textTable.languages.some(({ tag }) => tag === value),
  );

  async function handleSubmit(event) {
    event.preventDefault();
    const response = await postJson("do/add_language", { name: text });
    setError(response.error);
    if (response.error) return;
    setText("");
    onAdded();
  }

  return (
    <form class="add-language" onSubmit={handleSubmit}>
      <input
        type="text"
        list="language-suggestions"
        aria-label="Language to add"
        aria-invalid={Boolean(error)}
        placeholder="Italian, pt-BR…"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <datalist id="language-suggestions">
        {suggestions.map(({ value, label }) => (
          <option key={value} value={value} label={label} />
        ))}
      </datalist>
      <Button type="submit" icon="plus" disabled={!text.trim()}>
        Add language
      </Button>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
    </form>
  );
}

/** Downloads the texts as "csv" or "xlsx". Resolves to an error message, or "". */
async function downloadSheet(format) {
  await flushDrafts();
  const href = `texts.${format}`;
  const response = await fetch(href).catch(() => null);
  if (!response) return "The request did not reach the editor's server.";
  if (!response.ok) return response.text();
  const download = `${getState().view.file.stem}-texts.${format}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  return "";
}

function TextTable() {
  const { view } = useStore();
  const { rows, languages, hasCustomTexts, sheetNames } = view.textTable;
  const editedOption = getEditedOption(view);
  const gapKeys = new Set(languages.flatMap(listGapKeys));
  const [filter, setFilter] = useState("main");
  // A row stays listed until the filter changes, so that it does not vanish while it is edited.
  const [listedKeys, setListedKeys] = useState(new Set());
  const [result, setResult] = useState({});
  const predicates = {
    main: ({ key, isPrimary }) => isPrimary || languages.some(({ texts }) => key in texts),
    gaps: ({ key }) => gapKeys.has(key),
    all: () => true,
  };
  const visibleRows = rows.filter((row) => listedKeys.has(row.key) || predicates[filter](row));

  function selectFilter(name) {
    setListedKeys(new Set());
    setFilter(name);
  }

  async function importSheet([file]) {
    await flushDrafts();
    setResult(await postFile("texts/import", file));
  }

  const exportSheet = async (format) => setResult({ error: await downloadSheet(format) });
  const scrollToLastColumn = () =>
    document.querySelector("#text-table thead th:last-child").scrollIntoView({ block: "nearest" });

  return (
    <div id="text-table" {...useDropTarget("text-table", importSheet)}>
      <div class="table-toolbar">
        <Segments
          label="Rows"
          choices={[
            ["main", "Main texts"],
            ["gaps", "Gaps"],
            ["all", `All ${rows.length}`],
          ]}
          value={filter}
          onSelect={selectFilter}
        />
        <AddLanguageForm onAdded={scrollToLastColumn} />
        <div class="sheet-buttons">
          <IconButton
            icon="undo"
            label="Undo"
            disabled={!view.canUndo}
            onClick={() => runCommand("undo")}
          />
          <Button
            icon={UPLOAD_ICON}
            onClick={() => openFilePicker(SHEET_EXTENSIONS, false, importSheet)}
          >
            Import
          </Button>
          <Button icon="download" onClick={() => exportSheet("xlsx")}>
            Export Excel
          </Button>
          <Button icon="download" onClick={() => exportSheet("csv")}>
            Export CSV
          </Button>
        </div>
      </div>
      {editedOption && (
        <p class="edited-option">
          Edits and imports change only the creatives with {editedOption.axis} · {editedOption.name}
          .
        </p>
      )}
      {(result.error || result.summary) && (
        <p class={`sheet-result ${result.error ? "error" : ""}`} role="alert">
          <span>{result.error || result.summary}</span>
          <IconButton icon="close" label="Dismiss" onClick={() => setResult({})} />
        </p>
      )}
      <div class="table-scroller">
        <table>
          <thead>
            <tr>
              <th scope="col">Text</th>
              {languages.map((language) => (
                <LanguageHeading key={language.tag} language={language} />
              ))}
            </tr>
          </thead>
          <tbody>
            {visibleRows.map((row) => (
              <tr key={row.key} onFocusIn={() => setListedKeys(new Set(listedKeys).add(row.key))}>
                <th scope="row" title={row.key}>
                  {row.label}
                </th>
                {languages.map((language) => (
                  <TextCell key={language.tag} row={row} language={language} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {visibleRows.length === 0 && <p class="no-rows">Every text is translated.</p>}
      </div>
      <small>
        Grey is what players see until you write your own.{" "}
        {hasCustomTexts
          ? "The ad has only these languages; other players get English."
          : "The ad has twelve built-in languages now. Once you write a text, it has only those in this table."}{" "}
        {sheetNames.length > 0 &&
          `It stays attached to ${sheetNames.join(" and ")}: edits and imports override that sheet, and never change it.`}
      </small>
    </div>
  );
}

export function TextTableButton() {
  const { languages } = useStore().view.textTable;
  const gapCount = languages.flatMap(listGapKeys).length;
  return (
    <Button
      icon="board"
      id="open-text-table"
      onClick={() => openDialog("Texts in all languages", <TextTable />)}
    >
      All languages side by side
      {gapCount > 0 && <small class="gap-count">{formatCount(gapCount, "gap")}</small>}
    </Button>
  );
}
