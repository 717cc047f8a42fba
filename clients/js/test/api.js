// Prints a line for each thing that the shipped declarations export, which js_test.go compares with api.txt.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';

// Only require looks in NODE_PATH, where Debian's package is.
const ts = createRequire(resolve('package.json'))('typescript');

const entry = 'types/index.d.ts';
const program = ts.createProgram([entry], { strict: true, lib: ['lib.es2022.d.ts'], types: [] });
const checker = program.getTypeChecker();

/** @typedef {import('typescript').Type} Type */

/** @param {import('typescript').Symbol | undefined} symbol */
const isOwn = (symbol) => symbol?.declarations?.some((node) => !program.isSourceFileDefaultLibrary(node.getSourceFile()));

/** The name under which each type is exported. @type {Map<Type, string>} */
const names = new Map();

/**
 * Spells a type out, down to those that have a name. Each field, parameter and alternative gets a line of its own, so
 * that a further one changes no line.
 * @param {string} path
 * @param {Type} type
 */
function list(path, type) {
  const name = names.get(type);
  if (name && name !== path) {
    console.log(`${path}: ${name}`);
  } else if (type.aliasSymbol?.name === 'Readonly') {
    list(path, type.aliasTypeArguments[0]);
  } else if (type.isUnion()) {
    listUnion(path, type.types);
  } else if (checker.isArrayType(type)) {
    list(`${path}[]`, checker.getTypeArguments(type)[0]);
  } else if (type.getCallSignatures().length > 0) {
    for (const signature of type.getCallSignatures()) listSignature(path, signature);
  } else if (type.getConstructSignatures().length > 0) {
    for (const signature of type.getConstructSignatures()) listParameters(`${path}.new`, signature);
  } else if (!(type.flags & ts.TypeFlags.TypeParameter) && type.getProperties().some(isOwn)) {
    for (const field of type.getProperties().filter(isOwn)) listField(path, field);
  } else {
    console.log(`${path}: ${checker.typeToString(type)}`);
  }
}

/**
 * @param {string} path
 * @param {Type[]} alternatives
 */
function listUnion(path, alternatives) {
  for (const type of alternatives) {
    if (type.flags & ts.TypeFlags.BooleanLiteral) console.log(`${path}: boolean`);
    else if (!(type.flags & ts.TypeFlags.Undefined)) list(path, type);
  }
}

/**
 * @param {string} path
 * @param {import('typescript').Symbol} field
 */
function listField(path, field) {
  const [node] = field.declarations;
  if (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) return;
  list(`${path}.${field.name}${field.flags & ts.SymbolFlags.Optional ? '?' : ''}`, checker.getTypeOfSymbolAtLocation(field, node));
}

/**
 * @param {string} path
 * @param {import('typescript').Signature} signature
 */
function listParameters(path, signature) {
  signature.parameters.forEach((parameter, i) => {
    const node = parameter.valueDeclaration;
    list(`${path}(${i + 1}${checker.isOptionalParameter(node) ? '?' : ''})`, checker.getTypeOfSymbolAtLocation(parameter, node));
  });
}

/**
 * @param {string} path
 * @param {import('typescript').Signature} signature
 */
function listSignature(path, signature) {
  listParameters(path, signature);
  list(`${path}()`, signature.getReturnType());
}

const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
  .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));
for (const symbol of exported) {
  if (symbol.flags & ts.SymbolFlags.Type) names.set(checker.getDeclaredTypeOfSymbol(symbol), symbol.name);
}
for (const [type, name] of names) list(name, type);
for (const symbol of exported) {
  if (symbol.flags & ts.SymbolFlags.Value) list(symbol.name, checker.getTypeOfSymbolAtLocation(symbol, symbol.valueDeclaration));
}
