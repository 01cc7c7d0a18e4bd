// Reads what a package's entry points declare, through the compiler's own API.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SyntaxKind } from 'typescript/ast';
import { API, SignatureKind, SymbolFlags, TypeFlags } from 'typescript/sync';

/**
 * @typedef {object} Item A declaration, or a member of one.
 * @property {string} name
 * @property {string} signature On one line, and without the members.
 * @property {string} summary
 * @property {string[]} examples
 * @property {boolean} isCall
 * @property {boolean} isProtected
 */

const NAMED = SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.TypeAlias | SymbolFlags.Enum;
const TOP_LEVEL = NAMED | SymbolFlags.Variable | SymbolFlags.Function;
const COMMENT = /\/\*\*.*?\*\//gs;

const oneLine = (code) =>
  code
    .replaceAll(COMMENT, '')
    .replaceAll(/import\(["'][^"']*["']\)\./g, '')
    .replaceAll(/\s+/g, ' ')
    .replaceAll('; }', ' }')
    .replace(/^(export )?(declare )?/, '')
    .replace(/ ?;? ?$/, '');

const hasModifier = (node, kind) => node.modifiers?.some((modifier) => modifier.kind === kind) ?? false;

/** A variable's comment and keyword belong to its statement. */
const statementOf = (node) => (node.kind === SyntaxKind.VariableDeclaration ? node.parent.parent : node);

function commentOf(node) {
  const trivia = node.getFullText().slice(0, node.getLeadingTriviaWidth());
  const comment = trivia.match(COMMENT)?.at(-1) ?? '';
  const [summary, ...examples] = comment
    .slice(3, -2)
    .replaceAll(/^ *\* ?/gm, '')
    .split(/^ ?@example\b/m)
    .map((part) => part.trim());
  return { summary: summary.replaceAll(/\s+/g, ' '), examples: examples.filter(Boolean) };
}

/** The node whose braces hold the declaration's members. */
function bodyOf(node) {
  if (node.members) return node;
  return node.type?.kind === SyntaxKind.TypeLiteral ? node.type : undefined;
}

class Reader {
  /** By symbol, in the order in which they were met. */
  found = new Map();

  constructor(program, folder) {
    this.checker = program.getProject().checker;
    this.program = program;
    this.folder = folder;
  }

  resolve(symbol) {
    return symbol.flags & SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  /** Its declarations in the package, as opposed to those in Node's types or a dependency's. */
  ownNodes(symbol) {
    const isOwn = ({ path }) => path.toLowerCase().startsWith(this.folder);
    return symbol.declarations.filter(isOwn).map((handle) => handle.resolve());
  }

  add(symbol, entry) {
    if (!this.found.has(symbol)) this.found.set(symbol, { name: symbol.name, entry, exportedBy: [], uses: new Set() });
    return this.found.get(symbol);
  }

  addExports(entry, file) {
    const module = this.checker.getSymbolAtLocation(this.program.getSourceFile(file));
    for (const alias of this.checker.getExportsOfModule(module)) {
      this.add(this.resolve(alias), entry).exportedBy.push(entry);
    }
  }

  /** `'a' | 'b'` for a type that computes such names from a table of the engine's, which users need not see. */
  spelledOut(node) {
    const isComputed =
      node.kind === SyntaxKind.IndexedAccessType ||
      (node.kind === SyntaxKind.TypeOperator && node.type.kind === SyntaxKind.TypeQuery) ||
      (node.kind === SyntaxKind.TypeReference && node.typeArguments);
    if (!isComputed) return undefined;
    const type = this.checker.getTypeFromTypeNode(node);
    const names = type.flags & TypeFlags.Union ? type.getTypes() : [];
    if (names.length === 0 || !names.every(({ flags }) => flags & TypeFlags.StringLiteral)) return undefined;
    return names
      .map(({ value }) => `'${value}'`)
      .sort()
      .join(' | ');
  }

  /** Adds the package's declaration that `name` refers to, since users see that too. */
  addUse(name, user) {
    const symbol = this.checker.getSymbolAtLocation(name);
    const target = symbol && this.resolve(symbol);
    const [declaration] = target?.flags & TOP_LEVEL ? this.ownNodes(target) : [];
    const used = declaration && this.add(target, user.entry);
    if (used && used !== user) user.uses.add(used);
  }

  /** The text of `root` up to its members, if it has a `body`. */
  signatureOf(root, body, user) {
    const { text } = root.getSourceFile();
    const end = body ? body.members.pos - 1 : root.end;
    let [code, from] = ['', root.getStart()];
    const visit = (node) => {
      if (node.pos >= end) return;
      if (node.kind === SyntaxKind.Identifier && node.parent.name !== node) this.addUse(node, user);
      const names = this.spelledOut(node);
      if (!names) return void node.forEachChild(visit);
      const isOperand = [SyntaxKind.ArrayType, SyntaxKind.IntersectionType].includes(node.parent.kind);
      code += text.slice(from, node.getStart()) + (isOperand ? `(${names})` : names);
      from = node.end;
    };
    visit(root);
    return oneLine(code + text.slice(from, end)).replace(/ ?[:=]$/, '');
  }

  isCall(node) {
    const { Constructor, FunctionDeclaration, MethodDeclaration, MethodSignature } = SyntaxKind;
    if ([Constructor, FunctionDeclaration, MethodDeclaration, MethodSignature].includes(node.kind)) return true;
    if (!node.type || !node.name || node.kind === SyntaxKind.TypeAliasDeclaration) return false;
    const type = this.checker.getTypeFromTypeNode(node.type);
    return this.checker.getSignaturesOfType(type, SignatureKind.Call).length > 0;
  }

  /** @returns {Item} */
  itemOf(node, user, body) {
    const statement = statementOf(node);
    return {
      name: node.name?.getText() ?? 'constructor',
      signature: this.signatureOf(statement, body, user),
      ...commentOf(statement),
      isCall: this.isCall(node),
      isProtected: hasModifier(node, SyntaxKind.ProtectedKeyword),
    };
  }

  read(symbol, declaration) {
    // Overloads and merged declarations make several parts.
    declaration.parts = this.ownNodes(symbol).map((node) => {
      const body = bodyOf(node);
      const members = Array.from(body?.members ?? []).filter(
        (member) => !hasModifier(member, SyntaxKind.PrivateKeyword) && member.name?.getText() !== '#private',
      );
      const item = this.itemOf(node, declaration, body);
      return { ...item, members: members.map((member) => this.itemOf(member, declaration)) };
    });
  }
}

/**
 * Every declaration that a user of the built package under `base` can reach, with the first entry point that does.
 * `exportedBy` is empty for one that is only named by another.
 */
export function readDeclarations(base) {
  const { name, exports } = JSON.parse(readFileSync(join(base, 'package.json'), 'utf8'));
  const entries = Object.entries(exports).filter(([, target]) => target.types);
  const files = entries.map(([, { types }]) => join(base, types));
  const api = new API({ cwd: base });
  try {
    const { options } = api.parseCommandLine(['--module', 'nodenext', '--lib', 'esnext', '--strict']);
    const folder = join(base, 'dist/').replaceAll('\\', '/').toLowerCase();
    const reader = new Reader(api.createProgram(files, options), folder);
    for (const [index, [path]] of entries.entries()) reader.addExports(name + path.slice(1), files[index]);
    // The map grows meanwhile.
    for (const [symbol, declaration] of reader.found) reader.read(symbol, declaration);
    return [...reader.found.values()];
  } finally {
    api.close();
  }
}
