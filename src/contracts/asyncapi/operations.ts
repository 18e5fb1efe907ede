import { isMapping } from "../../model/mapping.ts";
import { opposite } from "../comparison.ts";
import type { Item } from "../documents/item.ts";
import type { Contract } from "../documents/load_contract.ts";
import type { References } from "../documents/references.ts";
import type { Direction } from "../rules.ts";
import { withoutNames } from "../templates.ts";

/** A message or an operation, with its traits. */
export interface Traited {
  readonly name: string | undefined;
  readonly item: Item;
  /** Each value that it or a trait gives for a field, the one that wins first. */
  fields(key: string): Item[];
}

/** All that goes one way over one channel, in either version of AsyncAPI. */
export interface Operation {
  /** `send orders/created`. */
  readonly label: string;
  readonly address: string;
  /** Absent for a channel that no operation uses. */
  readonly direction: Direction | undefined;
  readonly channel: Item;
  readonly at: Item;
  readonly definitions: Traited[];
  readonly messages: Traited[];
}

/** A document's operations, by what identifies them on the wire. */
export function operationsOf(contract: Contract): Map<string, Operation> {
  const operations = new Map<string, Operation>();
  for (const operation of contract.version.startsWith("2") ? readVersion2(contract) : readVersion3(contract)) {
    const key = withoutNames(operation.label);
    const known = operations.get(key);
    if (!known) operations.set(key, operation);
    else {
      known.definitions.push(...operation.definitions);
      const isNew = (message: Traited) => !known.messages.some(({ item }) => item.value === message.item.value);
      known.messages.push(...operation.messages.filter(isNew));
    }
  }
  return operations;
}

const DIRECTIONS: Record<string, Direction> = { receive: "request", send: "response" };

function* readVersion2({ root, references }: Contract): Generator<Operation> {
  for (const entry of references.follow(root.get("channels"))?.members() ?? []) {
    const channel = references.follow(entry);
    const address = entry.name;
    channel.members(); // Refuses what is not a mapping.
    // These name what others may do: the application receives what they publish.
    for (const [key, action] of [["publish", "receive"], ["subscribe", "send"]]) {
      const at = references.follow(channel.get(key));
      if (!at) continue;
      const message = references.follow(at.get("message"));
      const items = message?.get("oneOf")?.elements() ?? (message ? [message] : []);
      const [definition, ...messages] = [at, ...items].map((item) => withTraits(item, references, true));
      yield {
        label: `${action} ${address}`,
        address,
        direction: DIRECTIONS[action],
        channel,
        at,
        definitions: [definition],
        messages,
      };
    }
    if (!channel.get("publish") && !channel.get("subscribe")) {
      yield {
        label: `channel ${address}`,
        address,
        direction: undefined,
        channel,
        at: channel,
        definitions: [],
        messages: [],
      };
    }
  }
}

function* readVersion3({ root, references }: Contract): Generator<Operation> {
  const used = new Set<unknown>();
  const over = (
    channel: Item,
    action: string,
    direction: Direction | undefined,
    at: Item,
    listed?: Item,
  ): Operation => {
    used.add(channel.value);
    const address = channel.text("address") ?? channel.name;
    const items = listed?.elements() ?? references.follow(channel.get("messages"))?.members() ?? [];
    const messages = items.map((item) => withTraits(item, references, false));
    const definitions = at === channel ? [] : [withTraits(at, references, false)];
    return { label: `${action} ${address}`, address, direction, channel, at, definitions, messages };
  };
  for (const entry of references.follow(root.get("operations"))?.members() ?? []) {
    const item = references.follow(entry);
    const action = item.text("action") ?? "";
    const channel = references.follow(item.get("channel"));
    if (!Object.hasOwn(DIRECTIONS, action)) {
      throw (item.get("action") ?? item).fault('"action" must be send or receive');
    }
    if (!isMapping(channel?.value)) throw item.fault('an operation needs a $ref to its "channel"');
    const operation = over(channel, action, DIRECTIONS[action], item, item.get("messages"));
    yield operation;
    const reply = references.follow(item.get("reply"));
    if (!reply) continue;
    const replyChannel = references.follow(reply.get("channel")) ?? channel;
    const answer = over(replyChannel, "", opposite(operation.direction), reply, reply.get("messages"));
    const where = replyChannel.text("address") ? ` on ${answer.address}` : "";
    yield { ...answer, label: `${operation.label} reply${where}` };
  }
  for (const entry of references.follow(root.get("channels"))?.members() ?? []) {
    const channel = references.follow(entry);
    if (!used.has(channel.value)) yield over(channel, "channel", undefined, channel);
  }
}

/** In version 2 a trait overrides the object's own fields; in 3 it is the other way round. */
function withTraits(reference: Item, references: References, traitsWin: boolean): Traited {
  const item = references.follow(reference);
  item.members(); // Refuses what is not a mapping.
  const traits = (item.get("traits")?.elements() ?? []).map((trait) => references.follow(trait)).reverse();
  const layers = traitsWin ? [...traits, item] : [item, ...traits];
  return {
    name: item.text("messageId") ?? item.text("name") ?? (item.parent?.key === "messages" ? item.name : undefined),
    item,
    fields: (key) => layers.flatMap((layer) => layer.get(key) ?? []),
  };
}
