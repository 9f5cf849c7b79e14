import type { ComponentProps } from "react";
import styles from "./controls.module.css";

export function TextInput(props: Omit<ComponentProps<"input">, "className">) {
  return <input className={styles.textInput} {...props} />;
}
