import {
  Accordion,
  AccordionDetails,
  AccordionSummary,
  Autocomplete,
  Button,
  Dialog,
  DialogTitle,
  Drawer,
  debounce,
  MenuItem,
  Snackbar,
  TextField,
  Tooltip,
} from "@mui/material";
import { useMemo, useState } from "react";
import { findPorts, pause, save } from "./server.js";

export default function App() {
  const [shown, show] = useState("");
  const [ports, setPorts] = useState([]);
  const search = useMemo(() => debounce((text) => findPorts(text).then(setPorts), 400), []);
  async function book() {
    show("booking");
    await save();
    await pause(500);
    show("booked");
  }
  return (
    <>
      <Tooltip title="Prints the log" enterDelay={500}>
        <Button>Print</Button>
      </Tooltip>
      <Button loading={shown === "booking"} onClick={book}>
        Book
      </Button>
      <Snackbar open={shown === "booked"} autoHideDuration={6000} onClose={() => show("")} message="Passage booked" />
      <Button onClick={() => show("dialog")}>Cancel trip</Button>
      <Dialog open={shown === "dialog"}>
        <DialogTitle>Cancel this trip?</DialogTitle>
        <Button onClick={() => show("")}>Keep it</Button>
      </Dialog>
      <Button onClick={() => show("drawer")}>Filters</Button>
      <Drawer open={shown === "drawer"} onClose={() => show("")}>
        Only night sailings
      </Drawer>
      <Autocomplete
        options={ports}
        filterOptions={(all) => all}
        onInputChange={(_, text) => search(text)}
        renderInput={(field) => <TextField {...field} label="Port" />}
      />
      <TextField select label="Cabin" defaultValue="Inside">
        <MenuItem value="Inside">Inside</MenuItem>
        <MenuItem value="Suite">Suite</MenuItem>
      </TextField>
      <Accordion defaultExpanded>
        <AccordionSummary>Luggage</AccordionSummary>
        <AccordionDetails>Two bags each</AccordionDetails>
      </Accordion>
    </>
  );
}
