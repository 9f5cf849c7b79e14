import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link, type LinkProps } from "react-router";
import styles from "./Button.module.css";
import { Tooltip } from "./Tooltip";

interface Look {
  variant?: "primary" | "default" | "ghost";
  /** 32 px, or 28 px for toolbars and panel headers. */
  size?: "default" | "small";
  icon?: LucideIcon;
}

const classes = ({ variant = "default", size }: Look, ...more: (string | undefined)[]) =>
  clsx(styles.button, styles[variant], size === "small" && styles.small, more);

export function Button({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...rest
}: Look & ComponentProps<"button">) {
  return (
    <button type="button" className={classes({ variant, size }, className)} {...rest}>
      {Icon && <Icon size={16} aria-hidden />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, size, icon: Icon, className, children, ...rest }: Look & LinkProps) {
  return (
    <Link className={classes({ variant, size }, className)} {...rest}>
      {Icon && <Icon size={16} aria-hidden />}
      {children}
    </Link>
  );
}

/** For an address that the server answers itself, which the router must leave alone. */
export function ButtonAnchor({
  variant,
  size,
  className,
  children,
  ...rest
}: Omit<Look, "icon"> & ComponentProps<"a">) {
  return (
    <a className={classes({ variant, size }, className)} {...rest}>
      {children}
    </a>
  );
}

interface IconButtonProps extends Look, Omit<ComponentProps<"button">, "children"> {
  icon: LucideIcon;
  /** The accessible name, and the tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({
  variant = "ghost",
  size,
  icon: Icon,
  label,
  shortcut,
  className,
  ...rest
}: IconButtonProps) {
  return (
    <Tooltip content={label} shortcut={shortcut}>
      <button
        type="button"
        aria-label={label}
        className={classes({ variant, size }, styles.square, className)}
        {...rest}
      >
        <Icon size={16} aria-hidden />
      </button>
    </Tooltip>
  );
}

/** A button that sits in a line of text. */
export function TextButton({ className, ...rest }: ComponentProps<"button">) {
  return <button type="button" className={clsx(styles.text, className)} {...rest} />;
}
