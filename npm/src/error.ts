/** The call could not be done. The message is the one that the command line gives. */
export class OnnxlintError extends Error {
  override readonly name = "OnnxlintError";
}
