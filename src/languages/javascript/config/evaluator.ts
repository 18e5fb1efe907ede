import type * as t from "@babel/types";
import { boundNames, eachChild, isMember, keyOf, unwrap } from "../extract/syntax.ts";
import { type ConfigObject, either, isObject, OPEN, optionsOf, UNKNOWN } from "./config_value.ts";
import { builtInMember, concatenate, spreadInto } from "./known_modules.ts";

/** Configuration that takes more steps than this, or nests calls deeper, is not known. */
const MAX_STEPS = 100_000;
const MAX_DEPTH = 24;
const MAX_ITEMS = 10_000;

/** Names and their values. A scope's prototype is the scope around it. */
export type Scope = Record<string, unknown>;

/** Works out the values that configuration code spells, without running it. It touches nothing outside its scopes. */
export class Evaluator {
  #steps = 0;
  #depth = 0;
  /** How many of the branches around the current code may not be taken. */
  #doubts = 0;

  /** Goes through statements. Adds what they may return to `results`, and says whether they surely return. */
  run(statements: readonly t.Node[], scope: Scope, results: unknown[] = []): boolean {
    for (const node of statements) {
      if (node.type === "FunctionDeclaration" && node.id) scope[node.id.name] = this.#function(node, scope);
    }
    return statements.some((node) => this.#statement(node, scope, results));
  }

  #statement(node: t.Node, scope: Scope, results: unknown[]): boolean {
    switch (node.type) {
      case "VariableDeclaration":
        for (const { id, init } of node.declarations) this.bind(id, init ? this.value(init, scope) : undefined, scope);
        return false;
      case "ExpressionStatement":
        this.value(node.expression, scope);
        return false;
      case "ReturnStatement":
        results.push(node.argument ? this.value(node.argument, scope) : undefined);
        return true;
      case "BlockStatement":
        return this.run(node.body, Object.create(scope), results);
      case "IfStatement":
        return this.#branches(this.value(node.test, scope), node.consequent, node.alternate)
          .map((branch, _, all) =>
            this.#maybe(all.length > 1, () => !!branch && this.#statement(branch, scope, results))
          )
          .every(Boolean);
      case "ForOfStatement": {
        const list = this.value(node.right, scope);
        for (const item of Array.isArray(list) ? [...list] : [UNKNOWN]) {
          const inner = Object.create(scope);
          if (node.left.type === "VariableDeclaration") this.bind(node.left.declarations[0].id, item, inner);
          this.#maybe(true, () => this.#statement(node.body, inner, results));
        }
        return false;
      }
      case "FunctionDeclaration":
        return false;
      default:
        // Any other statement may run its parts any number of times, so its counters are not known.
        this.#maybe(true, () => {
          const inner = Object.create(scope);
          eachChild(node, (child) => {
            if (child.type === "VariableDeclaration") {
              for (const { id } of child.declarations) this.bind(id, UNKNOWN, inner);
            } else this.#statement(child, inner, results);
          });
        });
        return false;
    }
  }

  #branches<T>(test: unknown, whenTrue: T, whenFalse: T): T[] {
    const options = optionsOf(test);
    return [
      ...options.some((option) => option) ? [whenTrue] : [],
      ...options.some((option) => !option || option === UNKNOWN) ? [whenFalse] : [],
    ];
  }

  #maybe<T>(inDoubt: boolean, run: () => T): T {
    this.#doubts += Number(inDoubt);
    const result = run();
    this.#doubts -= Number(inDoubt);
    return result;
  }

  /** Gives the names of a pattern their parts of `value`. */
  bind(pattern: t.Node, value: unknown, scope: Scope): void {
    if (pattern.type === "Identifier") scope[pattern.name] = value;
    else if (pattern.type === "AssignmentPattern") {
      this.bind(pattern.left, value === undefined ? this.value(pattern.right, scope) : value, scope);
    } else if (pattern.type === "ObjectPattern") {
      for (const part of pattern.properties) {
        if (part.type === "RestElement") this.bind(part.argument, value, scope);
        else this.bind(part.value, memberOf(value, keyOf(part) ?? UNKNOWN), scope);
      }
    } else if (pattern.type === "ArrayPattern") {
      pattern.elements.forEach((part, index) => part && this.bind(part, memberOf(value, String(index)), scope));
    } else for (const name of boundNames(pattern)) scope[name] = UNKNOWN;
  }

  value(node: t.Node, scope: Scope): unknown {
    if (++this.#steps > MAX_STEPS) return UNKNOWN;
    const value = (part: t.Node) => this.value(part, scope);
    node = unwrap(node);
    switch (node.type) {
      case "StringLiteral":
      case "NumericLiteral":
      case "BooleanLiteral":
        return node.value;
      case "NullLiteral":
        return undefined;
      case "RegExpLiteral":
        return new RegExp(node.pattern, node.flags.replace("y", ""));
      case "TemplateLiteral": {
        const parts = node.expressions.map(value);
        return concatenate(
          ...node.quasis.flatMap((quasi, at) => [quasi.value.cooked, at < parts.length ? parts[at] : ""]),
        );
      }
      case "BinaryExpression":
        return node.operator === "+" ? concatenate(value(node.left), value(node.right)) : UNKNOWN;
      case "Identifier":
        return node.name in scope ? scope[node.name] : UNKNOWN;
      case "MetaProperty":
        return scope["import.meta"];
      case "AwaitExpression":
        return value(node.argument);
      case "ImportExpression":
        return this.#apply(scope["import"], [value(node.source)]);
      case "ArrayExpression":
        return this.#list(node.elements, scope);
      case "ObjectExpression":
        return node.properties.reduce<ConfigObject>((object, part) => {
          if (part.type === "SpreadElement") return spreadInto(object, value(part.argument));
          const key = keyOf(part) ?? value(part.key);
          const member = part.type === "ObjectMethod" ? this.#function(part, scope) : value(part.value);
          return spreadInto(object, typeof key === "string" ? { [key]: member } : UNKNOWN);
        }, {});
      case "ArrowFunctionExpression":
      case "FunctionExpression":
      case "FunctionDeclaration":
        return this.#function(node, scope);
      case "ConditionalExpression":
        return either(this.#branches(value(node.test), node.consequent, node.alternate).map(value));
      case "LogicalExpression": {
        const { operator, right } = node;
        const goesOn = (left: unknown) => operator === "&&" ? !!left : operator === "||" ? !left : left === undefined;
        return either(
          optionsOf(value(node.left)).flatMap((left) => {
            if (left === UNKNOWN) return [operator === "&&" ? undefined : left, this.#maybe(true, () => value(right))];
            return [goesOn(left) ? value(right) : left];
          }),
        );
      }
      case "AssignmentExpression":
        return this.#assign(node, scope);
      case "CallExpression":
      case "OptionalCallExpression":
      case "NewExpression":
        return this.#apply(value(node.callee), this.#list(node.arguments, scope));
      default:
        return isMember(node) ? memberOf(value(node.object), keyOf(node) ?? value(node.property)) : UNKNOWN;
    }
  }

  #list(elements: readonly (t.Node | null)[], scope: Scope): unknown[] {
    const items = elements.flatMap((element) => {
      if (element?.type !== "SpreadElement") return [element ? this.value(element, scope) : undefined];
      const spread = this.value(element.argument, scope);
      return Array.isArray(spread) ? spread : [spread];
    });
    return items.length > MAX_ITEMS ? [UNKNOWN] : items;
  }

  #function(node: t.Function, scope: Scope): (...values: unknown[]) => unknown {
    return (...values) => {
      if (this.#depth >= MAX_DEPTH) return UNKNOWN;
      const inner = Object.create(scope);
      const results: unknown[] = [];
      this.#depth++;
      node.params.forEach((parameter, index) => {
        if (parameter.type === "RestElement") this.bind(parameter.argument, values.slice(index), inner);
        else this.bind(parameter, values[index], inner);
      });
      if (node.body.type !== "BlockStatement") results.push(this.value(node.body, inner));
      else if (!this.run(node.body.body, inner, results)) results.push(undefined);
      this.#depth--;
      return either(results);
    };
  }

  #apply(callee: unknown, values: unknown[]): unknown {
    return either(
      optionsOf(callee).map((option) => {
        if (typeof option === "function") return option(...values);
        // A wrapper such as `withPlugin(config)` or `merge(a, b)` is taken to keep what it is given, and to add to it.
        const objects = values.filter(isObject);
        return objects.length === 0 ? UNKNOWN : objects.reduce<ConfigObject>(spreadInto, { [OPEN]: true });
      }),
    );
  }

  #assign({ left, right, operator }: t.AssignmentExpression, scope: Scope): unknown {
    const assigned = operator === "=" ? this.value(right, scope) : UNKNOWN;
    const store = (holder: Scope, key: string) =>
      holder[key] = this.#doubts > 0 ? either([holder[key], assigned]) : assigned;
    const target = unwrap(left);
    if (target.type === "Identifier" && target.name in scope) {
      let owner = scope;
      while (!Object.hasOwn(owner, target.name)) owner = Object.getPrototypeOf(owner);
      store(owner, target.name);
    } else if (isMember(target)) {
      const key = keyOf(target) ?? this.value(target.property, scope);
      for (const holder of optionsOf(this.value(target.object, scope))) {
        if (Array.isArray(holder)) holder.push(assigned);
        else if (isObject(holder) && typeof key === "string" && key !== "__proto__") store(holder, key);
        else if (isObject(holder)) holder[OPEN] = true;
      }
    }
    return assigned;
  }
}

/** Only own members are read, so that configuration can reach nothing of the program that reads it. */
export function memberOf(holder: unknown, key: unknown): unknown {
  if (typeof key !== "string") return UNKNOWN;
  return either(
    optionsOf(holder).map((option) => {
      if (typeof option === "string" || Array.isArray(option)) return builtInMember(option, key);
      if (option === undefined || option === null) return undefined;
      if (typeof option === "function") return key === "resolve" && "resolve" in option ? option.resolve : UNKNOWN;
      if (!isObject(option)) return UNKNOWN;
      return Object.hasOwn(option, key) ? option[key] : option[OPEN] ? UNKNOWN : undefined;
    }),
  );
}
