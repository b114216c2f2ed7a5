import { useEffect, useState } from "react";
import {
  auditTime,
  concatMap,
  debounceTime,
  defer,
  delay,
  interval,
  map,
  of,
  retry,
  Subject,
  switchMap,
  take,
  timer,
} from "rxjs";
import { ask, findPorts, save } from "./server.js";

const typed = new Subject();
const pressed = new Subject();

const JOBS = {
  Raise: () =>
    interval(150).pipe(
      take(8),
      map((step) => `Anchor ${step + 1} of 8`),
    ),
  Radio: () => defer(() => ask("/api/flaky")).pipe(retry({ count: 3, delay: (_, tries) => timer(tries * 400) })),
  Signal: () => of("Signal answered").pipe(delay(600)),
  Report: () =>
    of(0).pipe(
      auditTime(250),
      concatMap(save),
      delay(200),
      concatMap(() => findPorts("Ber")),
      map((ports) => `Reported to ${ports[0]}`),
    ),
};

export default function App() {
  const [ports, setPorts] = useState([]);
  const [status, setStatus] = useState("Standing by");
  useEffect(() => {
    typed.pipe(debounceTime(400), switchMap(findPorts)).subscribe(setPorts);
    pressed.pipe(switchMap((job) => JOBS[job]())).subscribe(setStatus);
    interval(200)
      .pipe(concatMap(() => ask("/api/tide")))
      .subscribe();
  }, []);
  return (
    <>
      <input aria-label="Port" onChange={({ target }) => typed.next(target.value)} />
      {Object.keys(JOBS).map((job) => (
        <button type="button" key={job} onClick={() => pressed.next(job)}>
          {job}
        </button>
      ))}
      <p>{ports.join(", ")}</p>
      <p>{status}</p>
    </>
  );
}
