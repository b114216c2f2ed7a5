import { Slow } from "../../slow.jsx";

export default async function Product({ params }) {
  return (
    <>
      <h1>All about {(await params).id}</h1>
      <Slow by={600} fallback="Stock">
        <p>Nine in stock</p>
        <Slow by={900} fallback="Reviews">
          <p>Five stars</p>
        </Slow>
      </Slow>
    </>
  );
}
