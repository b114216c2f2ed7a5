// What the applications ask their server for.
export async function ask(path, options) {
  const response = await fetch(path, options);
  if (!response.ok) throw new Error(`The server said ${response.status}`);
  return response.json();
}

export const findPorts = (text) => ask(`/api/ports?q=${encodeURIComponent(text)}`);
export const save = () => ask("/api/save", { method: "POST" });
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
