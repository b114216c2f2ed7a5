import { keepPreviousData, QueryClient, QueryClientProvider, useMutation, useQuery } from "@tanstack/react-query";
import { useDeferredValue, useState } from "react";
import { ask, findPorts, save } from "./server.js";

const client = new QueryClient();

function Harbour() {
  const [page, setPage] = useState(1);
  const [wanted, want] = useState("");
  const [text, setText] = useState("");
  const typed = useDeferredValue(text);
  // It polls all along, and brings nothing new.
  useQuery({ queryKey: ["tide"], queryFn: () => ask("/api/tide"), refetchInterval: 250 });
  const crew = useQuery({
    queryKey: ["crew", page],
    queryFn: () => ask(`/api/crew?page=${page}`),
    placeholderData: keepPreviousData,
  });
  const saves = useQuery({ queryKey: ["saves"], queryFn: () => ask("/api/saves") });
  const ports = useQuery({ queryKey: ["ports", typed], queryFn: () => findPorts(typed), enabled: typed !== "" });
  const forecast = useQuery({
    queryKey: ["forecast"],
    queryFn: () => ask("/api/flaky"),
    enabled: wanted === "forecast",
  });
  const home = useQuery({ queryKey: ["home"], queryFn: () => findPorts("Osl"), enabled: wanted === "neighbours" });
  const near = useQuery({ queryKey: ["near"], queryFn: () => findPorts(home.data[0][0]), enabled: home.isSuccess });
  const entry = useMutation({ mutationFn: save, onSuccess: () => client.invalidateQueries({ queryKey: ["saves"] }) });
  const [flag, setFlag] = useState("Flag down");
  const hoist = useMutation({
    mutationFn: () => ask("/api/refused", { method: "POST" }),
    onMutate: () => setFlag("Flag up"),
    onError: () => setFlag("The halyard is stuck"),
  });
  return (
    <>
      <button type="button" onClick={() => setPage(page + 1)}>
        Next page
      </button>
      <button type="button" onClick={() => entry.mutate()}>
        Add entry
      </button>
      <button type="button" onClick={() => want("forecast")}>
        Forecast
      </button>
      <button type="button" onClick={() => want("neighbours")}>
        Neighbours
      </button>
      <button type="button" onClick={() => hoist.mutate()}>
        Hoist
      </button>
      <input aria-label="Port" value={text} onChange={({ target }) => setText(target.value)} />
      <p>{crew.data?.map(({ name }) => name).join(", ")}</p>
      <p>Entries: {saves.data}</p>
      <p>{ports.data?.join(", ")}</p>
      <p>{forecast.isLoading ? "Loading…" : forecast.data}</p>
      <p>{near.data?.join(", ")}</p>
      <p>{flag}</p>
    </>
  );
}

export default function App() {
  return (
    <QueryClientProvider client={client}>
      <Harbour />
    </QueryClientProvider>
  );
}
