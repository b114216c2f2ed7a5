"use client";
import { debounce } from "lodash-es";
import { useRouter } from "next/navigation";
import { useMemo } from "react";

export function Box() {
  const router = useRouter();
  const search = useMemo(
    () => debounce((text) => router.replace(`/search?q=${encodeURIComponent(text)}`), 300),
    [router],
  );
  return <input aria-label="Goods" onChange={({ target }) => search(target.value)} />;
}
