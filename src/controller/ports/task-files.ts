// What the controller needs of a backlog's file, and of ralph's notes beside it.

/** A task as a file lists it. It has no check: commands in a file are never run. */
export interface FileTask {
  id: string;
  /** Whether the file gives the id. Otherwise it is made from the title. */
  hasOwnId: boolean;
  title: string;
  description: string;
  criteria: string[];
  dependsOn: string[];
  state: "pending" | "complete" | "skipped";
  /** In a checklist, the tasks of a lower group come first. */
  group?: number;
}

export interface TaskFile {
  text: string;
  branchName: string | undefined;
  /** What the file says around its tasks. */
  about: string;
  /** In the order in which to work them. */
  tasks: FileTask[];
  /** `text` with the done marks of these tasks set or cleared, and no other byte changed. */
  marked(ids: string[], isDone?: boolean): string;
}

export interface TaskFiles {
  /** Throws an Error that names the place and the cause. `path` tells the format. */
  parse(path: string, text: string): Promise<TaskFile>;
  /** undefined if there is no such file. Throws if it is too big, or is not UTF-8. */
  read(path: string): string | undefined;
  /** Makes its folder if need be. undefined removes the file. */
  write(path: string, text: string | undefined): void;
}
