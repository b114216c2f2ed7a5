export type ErrorCode =
  | "usage"
  | "not-permitted"
  | "bad-config"
  | "no-browser"
  | "browser-lost"
  | "daemon"
  | "no-page"
  | "tab-closed"
  | "navigation"
  | "dialog"
  | "not-found"
  | "ambiguous"
  | "stale"
  | "hidden"
  | "disabled"
  | "covered"
  | "moving"
  | "wrong-element"
  | "no-effect"
  | "mismatch"
  | "script"
  | "file"
  | "too-large"
  | "unsupported"
  | "timeout"
  | "cancelled"
  | "internal";

/** What to do next, as data, so that each client spells the command in its own syntax. */
export interface Remedy {
  goal: string;
  command?: string;
  input?: Record<string, unknown>;
}

export interface ErrorData {
  code: ErrorCode;
  message: string;
  /** Whether the page may have received input, so that repeating the call could do the thing twice. */
  inputSent: boolean;
  remedy: Remedy | null;
}

export class TillerError extends Error {
  readonly code: ErrorCode;
  readonly remedy: Remedy | null;
  inputSent: boolean;

  constructor(data: { code: ErrorCode; message: string; inputSent?: boolean; remedy?: Remedy | null }) {
    super(data.message);
    this.name = "TillerError";
    this.code = data.code;
    this.inputSent = data.inputSent ?? false;
    this.remedy = data.remedy ?? null;
  }

  toJSON(): ErrorData {
    return { code: this.code, message: this.message, inputSent: this.inputSent, remedy: this.remedy };
  }
}

export function tillerError(code: ErrorCode, message: string, remedy?: Remedy | null): TillerError {
  return new TillerError({ code, message, remedy });
}

export function usageError(message: string, remedy?: Remedy): TillerError {
  return tillerError("usage", message, remedy);
}

export function refusal(message: string, remedy: Remedy): TillerError {
  return tillerError("not-permitted", message, remedy);
}

export function cancelled(): TillerError {
  return tillerError("cancelled", "The call was cancelled.");
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is TillerError {
  return error instanceof TillerError && codes.includes(error.code);
}

/** The `ENOENT`-style code of an error from the operating system. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error ? (error as NodeJS.ErrnoException).code : undefined;
}

const FILE_PROBLEMS: Record<string, [problem: string, goal: string]> = {
  ENOSPC: ["the disk is full", "Free some space"],
  EDQUOT: ["the disk quota is used up", "Free some space"],
  EACCES: ["permission denied", "Check its owner and permissions"],
  EPERM: ["permission denied", "Check its owner and permissions"],
  EROFS: ["the file system is read-only", "Choose another place"],
  ENOENT: ["it does not exist", "Check the path"],
  EISDIR: ["it is a folder", "Name a file"],
  ENOTDIR: ["part of the path is not a folder", "Check the path"],
  EEXIST: ["a file is in the way", "Check the path"],
  ELOOP: ["its symbolic links form a loop", "Check the path"],
  ENAMETOOLONG: ["the name is too long", "Choose a shorter one"],
};

/** Turns anything thrown into one sentence; a stack trace never reaches the caller. */
export function asTillerError(error: unknown): TillerError {
  if (error instanceof TillerError) return error;
  if (error instanceof Error && error.cause instanceof TillerError) return error.cause;
  const fileProblem = FILE_PROBLEMS[systemCode(error) ?? ""];
  if (fileProblem) {
    const [problem, goal] = fileProblem;
    const path = (error as NodeJS.ErrnoException).path ?? "a file";
    return tillerError("file", `Cannot use ${path}: ${problem}.`, { goal });
  }
  return tillerError("internal", `Unexpected error: ${error instanceof Error ? error.message : String(error)}`, {
    goal: "If it happens again, report it with the daemon's log from the logs folder in TILLER_HOME",
  });
}
