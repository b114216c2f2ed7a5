import { setTimeout as sleep } from "node:timers/promises";
import { revalidatePath } from "next/cache";
import { redirect } from "next/navigation";
import { Slow } from "../slow.jsx";

let signatures = 0;

async function sign() {
  "use server";
  await sleep(400);
  signatures++;
  revalidatePath("/guestbook");
}

async function leave() {
  "use server";
  await sleep(300);
  redirect("/product/tar");
}

export default function Guestbook() {
  return (
    <form action={sign}>
      <button type="submit">Sign</button>
      <button type="submit" formAction={leave}>
        Leave
      </button>
      <Slow by={700} fallback="Counting">
        <p>Signatures: {signatures}</p>
      </Slow>
    </form>
  );
}
