/** A mistake in the user's input or surroundings, as opposed to a bug of ours. It is shown without a stack trace. */
export class UserError extends Error {
  override readonly name: string = "UserError";
  /** The next step that the user can take. */
  readonly hint: string | undefined;

  constructor(message: string, options: { hint?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.hint = options.hint;
  }
}
