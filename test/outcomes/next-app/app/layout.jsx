import Link from "next/link";

export const dynamic = "force-dynamic";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <nav>
          <Link href="/product/rope">Rope</Link> <Link href="/search">Search</Link>{" "}
          <Link href="/guestbook">Guestbook</Link>
        </nav>
        {children}
      </body>
    </html>
  );
}
