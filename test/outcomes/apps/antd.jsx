import { Button, Dropdown, Form, Input, Modal, notification, Popconfirm, Select, Table, Tooltip } from "antd";
import { debounce } from "lodash-es";
import { useEffect, useMemo, useState } from "react";
import { ask, findPorts, save } from "./server.js";

function Crew() {
  const [page, setPage] = useState(1);
  const [loaded, setLoaded] = useState({ rows: [] });
  useEffect(() => void ask(`/api/crew?page=${page}`).then((rows) => setLoaded({ page, rows })), [page]);
  return (
    <Table
      size="small"
      rowKey="name"
      loading={loaded.page !== page}
      columns={[{ title: "Name", dataIndex: "name" }]}
      dataSource={loaded.rows}
      pagination={{ current: page, total: 4, pageSize: 2, onChange: setPage }}
    />
  );
}

export default function App() {
  const [notices, noticeHolder] = notification.useNotification();
  const [dialogs, dialogHolder] = Modal.useModal();
  const [status, setStatus] = useState("Moored");
  const [ports, setPorts] = useState([]);
  const search = useMemo(() => debounce((text) => findPorts(text).then(setPorts), 800), []);
  const isFree = async (_, name) => {
    if ((await findPorts(name ?? "")).includes(name)) throw new Error("That name is a port's");
  };
  const castOff = () => save().then(() => setStatus("Under way"));
  return (
    <div style={{ padding: 60 }}>
      {noticeHolder}
      {dialogHolder}
      <p>{status}</p>
      <Tooltip title="Depth at low water">
        <Button>Depth</Button>
      </Tooltip>
      <Dropdown menu={{ items: [{ key: "csv", label: "As CSV" }] }}>
        <Button>Export</Button>
      </Dropdown>
      <Popconfirm title="Scrap the boat?" okText="Scrap it" onConfirm={() => save().then(() => setStatus("Scrapped"))}>
        <Button>Retire</Button>
      </Popconfirm>
      <Button onClick={() => dialogs.confirm({ title: "Leave the harbour?", okText: "Leave now", onOk: castOff })}>
        Cast off
      </Button>
      <Select
        aria-label="Home port"
        style={{ width: 200 }}
        showSearch={{ filterOption: false, onSearch: search }}
        options={ports.map((value) => ({ value }))}
      />
      <Form onFinish={() => save().then(() => notices.success({ title: "Boat registered" }))}>
        <Form.Item label="Boat" name="boat" validateDebounce={500} rules={[{ validator: isFree }]}>
          <Input />
        </Form.Item>
        <Button htmlType="submit">Register</Button>
      </Form>
      <Crew />
    </div>
  );
}
