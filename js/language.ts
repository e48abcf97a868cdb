// Monaco's YAML, with completion and hover answered by src/yaml_pane/questions.rs.
import { type IDisposable, type IRange, languages, Range } from "monaco-editor/editor";
// @ts-expect-error: Monaco ships no types for its grammars.
import { conf, language } from "monaco-editor/languages/definitions/yaml/yaml";

export type Ask = (question: string) => Promise<string>;

const { Class, Field, Function: Step, Property, Value, Variable } = languages.CompletionItemKind;
const KINDS = { key: Property, step: Step, check: Class, source: Variable, target: Field, value: Value };

type Completion = {
  label: string;
  role: keyof typeof KINDS;
  detail: string;
  help: string;
  filter: string;
  snippet: string;
  continues: boolean;
};

// After `- key: value`, the item's next key goes under the first.
const underFirstKey = { beforeText: /^\s*- \w+: /, action: { indentAction: languages.IndentAction.Indent } };
languages.register({ id: "yaml" });
languages.setMonarchTokensProvider("yaml", language);
languages.setLanguageConfiguration("yaml", { ...conf, onEnterRules: [...conf.onEnterRules, underFirstKey] });

export function registerHelp(ask: Ask): IDisposable[] {
  const answer = async <T>(question: object): Promise<[IRange, T] | null> =>
    JSON.parse(await ask(JSON.stringify(question)));
  return [
    languages.registerCompletionItemProvider("yaml", {
      triggerCharacters: [" ", "{", "["],
      async provideCompletionItems(_, position) {
        const found = await answer<Completion[]>({ complete: Range.fromPositions(position) });
        return { suggestions: found?.[1].map((item, index) => suggestion(item, index, found[0])) ?? [] };
      },
    }),
    languages.registerHoverProvider("yaml", {
      async provideHover(_, position) {
        const found = await answer<string>({ hover: Range.fromPositions(position) });
        return found && { range: found[0], contents: [{ value: found[1] }] };
      },
    }),
  ];
}

function suggestion(item: Completion, index: number, range: IRange): languages.CompletionItem {
  return {
    label: { label: item.label, description: item.detail },
    kind: KINDS[item.role],
    documentation: item.help ? { value: item.help } : undefined,
    filterText: item.filter,
    sortText: String(index).padStart(6, "0"),
    insertText: item.snippet,
    insertTextRules: languages.CompletionItemInsertTextRule.InsertAsSnippet,
    command: item.continues ? { id: "editor.action.triggerSuggest", title: "" } : undefined,
    range,
  };
}
