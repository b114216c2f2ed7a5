import { Slow } from "./slow.jsx";

export default function Home() {
  return (
    <Slow by={1200} fallback="One moment">
      <p>Offer of the week</p>
    </Slow>
  );
}
