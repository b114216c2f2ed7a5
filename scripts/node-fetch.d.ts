// The scripts hold code for pages too, and the DOM's RequestInit hides the option that Node's fetch adds.
interface RequestInit {
  dispatcher?: import("undici-types").Dispatcher;
}
