// Starts `lathe lsp`, and shows the code of the function at the cursor in a document that follows the typing.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["rust", "mlir"];
const SCHEME = "lathe-code";
const QUIET_MILLISECONDS = 100;

/** Each stage, with the extension that picks its colours. */
const STAGES = { loop: "mlir", cfg: "mlir", optimized: "mlir", "llvm-dialect": "mlir", "llvm-ir": "ll", asm: "s" };

let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("lathe");
  const hintsOnly = settings.get("hintsOnly") ?? !!vscode.extensions.getExtension("rust-lang.rust-analyzer");
  const args = ["lsp", ...(hintsOnly ? ["--hints-only"] : []), ...settings.get("arguments")];
  const documentSelector = LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
  client = new LanguageClient("lathe", "Lathe", { command: settings.get("path"), args }, { documentSelector });
  await client.start();
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

/** The documents `lathe-code:STAGE.EXTENSION`. */
class CodeViews {
  changed = new vscode.EventEmitter();
  onDidChange = this.changed.event;
  lastTexts = new Map();

  /** Remembers the cursor of `editor`, if that shows a source, and rebuilds the views once the typing pauses. */
  follow(editor) {
    if (!editor || editor.document.uri.scheme === SCHEME || !LANGUAGES.includes(editor.document.languageId)) return;
    this.cursor = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const views = vscode.workspace.textDocuments.filter((document) => document.uri.scheme === SCHEME);
      views.forEach((view) => this.changed.fire(view.uri));
    }, QUIET_MILLISECONDS);
  }

  /** While the function has errors, or an edit overtakes the request, the last text stays. */
  async provideTextDocumentContent(uri) {
    const stage = uri.path.split(".")[0];
    const command = { command: "lathe.functionCode", arguments: [{ ...this.cursor, stage }] };
    const code = await client.sendRequest("workspace/executeCommand", command).catch(() => null);
    if (code?.text) this.lastTexts.set(stage, code.text);
    return this.lastTexts.get(stage) ?? "// Put the cursor in a function without errors.\n";
  }

  async show(stage) {
    this.follow(vscode.window.activeTextEditor);
    stage ??= await vscode.window.showQuickPick(Object.keys(STAGES), { placeHolder: "Stage" });
    if (!stage) return;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `${stage}.${STAGES[stage]}` });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }
}

async function activate(context) {
  const views = new CodeViews();
  const sources = vscode.workspace.createFileSystemWatcher("**/*.{rs,mlir}");
  const tellOf = (type) => (uri) =>
    client.sendNotification("workspace/didChangeWatchedFiles", { changes: [{ uri: uri.toString(), type }] });
  context.subscriptions.push(
    sources,
    sources.onDidCreate(tellOf(1)),
    sources.onDidChange(tellOf(2)),
    sources.onDidDelete(tellOf(3)),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, views),
    vscode.commands.registerCommand("lathe.showCode", (stage) => views.show(stage)),
    vscode.window.onDidChangeTextEditorSelection((event) => views.follow(event.textEditor)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === vscode.window.activeTextEditor?.document) views.follow(vscode.window.activeTextEditor);
    }),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("lathe") && stop().then(start)),
  );
  await start();
}

module.exports = { activate, deactivate: stop };
