// The real programs that the tests drive, or check results with.
import { installDebianPackages, provideProgram } from "./debian-packages.ts";
import { provideGitea } from "./gitea.ts";
import { messageOf, note, succeeds } from "./processes.ts";
import { isCi } from "./project.ts";
import { providePythonDocs } from "./python-docs.ts";
import { provideSearx } from "./searx.ts";

const FIREFOXES = ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];

const APPLICATIONS: Record<string, () => void | Promise<void>> = {
  "the Python documentation": providePythonDocs,
  Firefox() {
    if (!FIREFOXES.some((place) => succeeds(place, "--version"))) installDebianPackages("firefox-esr");
  },
  // Debian's package also has ffprobe, with which the tests read the videos.
  ffmpeg: () => provideProgram("ffmpeg", "-version"),
  Gitea: provideGitea,
  searx: provideSearx,
  Xvfb() {
    if (!succeeds("Xvfb", "-help") || !succeeds("xdotool", "version")) installDebianPackages("xvfb", "xdotool");
  },
  chromedriver() {
    if (!succeeds("chromedriver", "--version")) installDebianPackages("chromium-driver");
  },
  tmux: () => provideProgram("tmux", "-V"),
};

export async function provideApplications(): Promise<void> {
  for (const [name, provide] of Object.entries(APPLICATIONS)) {
    try {
      await provide();
    } catch (error) {
      const problem = `Could not get ${name}. ${messageOf(error)}`;
      if (isCi) throw new Error(problem);
      note(`${problem}\nThe tests that need it will be skipped.`);
    }
  }
}
