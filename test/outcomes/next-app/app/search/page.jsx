import { Slow } from "../slow.jsx";
import { Box } from "./box.jsx";

export default async function Search({ searchParams }) {
  const { q } = await searchParams;
  return (
    <>
      <Box />
      {q && (
        <Slow key={q} by={800} fallback="Looking">
          <p>Three kinds of {q}</p>
        </Slow>
      )}
    </>
  );
}
